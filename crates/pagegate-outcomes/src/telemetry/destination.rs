//! Decides whether spans are sent, where to, and with which headers.

use base64::{Engine as _, prelude::BASE64_STANDARD};
use ureq::http::{HeaderMap, HeaderName, Uri};

use super::{TelemetryError, TelemetrySettings};

const TRACES_PATH: &str = "/v1/traces";
const LANGFUSE_TRACES_PATH: &str = "/api/public/otel/v1/traces";

#[derive(Debug)]
pub(super) struct Destination {
    pub(super) url: String,
    pub(super) headers: HeaderMap,
    /// Whether the standard variables for headers are meant for it. Beside Langfuse's own
    /// settings they hold another vendor's keys.
    pub(super) takes_standard_headers: bool,
}

type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

impl Destination {
    pub(super) fn choose(
        settings: &TelemetrySettings,
        variable: Environment<'_>,
    ) -> Result<Option<Self>, TelemetryError> {
        if settings.metrics == Some(false) || is_forbidden(variable) {
            return Ok(None);
        }
        let langfuse_keys = variable("LANGFUSE_PUBLIC_KEY").zip(variable("LANGFUSE_SECRET_KEY"));
        let from = |name: &'static str, path| variable(name).map(|base| (name, base, path));
        let standard = from("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "")
            .or_else(|| from("OTEL_EXPORTER_OTLP_ENDPOINT", TRACES_PATH));
        let in_file = settings.endpoint.clone().map(|it| ("telemetry.endpoint", it, TRACES_PATH));
        let langfuse = from("LANGFUSE_BASE_URL", LANGFUSE_TRACES_PATH)
            .or_else(|| from("LANGFUSE_HOST", LANGFUSE_TRACES_PATH))
            .filter(|_| langfuse_keys.is_some());
        // The file's headers are meant for the file's endpoint, not for one that overrides it.
        let is_file_overridden = standard.is_some() && in_file.is_some();
        let is_standard = standard.is_some();
        let Some((setting, base, path)) = standard.or(in_file).or(langfuse) else {
            return Ok(None);
        };
        let url = match path {
            "" => base,
            _ => format!("{}{path}", base.trim_end_matches('/').trim_end_matches(path)),
        };
        if !url.parse::<Uri>().is_ok_and(|url| matches!(url.scheme_str(), Some("http" | "https"))) {
            return Err(TelemetryError::Endpoint { setting });
        }

        let mut headers = Vec::new();
        let mut takes_standard_headers = true;
        if url.ends_with(LANGFUSE_TRACES_PATH) {
            if variable("LANGFUSE_TRACING_ENABLED")
                .is_some_and(|it| it.eq_ignore_ascii_case("false"))
            {
                return Ok(None);
            }
            headers.push(("x-langfuse-ingestion-version".to_owned(), "4".to_owned()));
            if let Some((public, secret)) = langfuse_keys {
                let credentials = BASE64_STANDARD.encode(format!("{public}:{secret}"));
                headers.push(("authorization".to_owned(), format!("Basic {credentials}")));
                takes_standard_headers = is_standard;
            }
        }
        headers.extend(settings.headers.clone().into_iter().filter(|_| !is_file_overridden));
        let mut parsed = HeaderMap::new();
        for (name, value) in headers {
            let header = name.parse::<HeaderName>().ok().zip(value.parse().ok());
            let (name, value) = header.ok_or(TelemetryError::Header { name })?;
            parsed.insert(name, value);
        }
        Ok(Some(Self { url, headers: parsed, takes_standard_headers }))
    }
}

fn is_forbidden(variable: Environment<'_>) -> bool {
    let lower_case = |name| variable(name).map(|value| value.to_ascii_lowercase());
    lower_case("DO_NOT_TRACK").is_some_and(|value| value != "0" && value != "false")
        || lower_case("OTEL_SDK_DISABLED").as_deref() == Some("true")
        || lower_case("OTEL_TRACES_EXPORTER").as_deref() == Some("none")
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    const LANGFUSE: [(&str, &str); 3] = [
        ("LANGFUSE_BASE_URL", "https://langfuse.test/"),
        ("LANGFUSE_PUBLIC_KEY", "pk"),
        ("LANGFUSE_SECRET_KEY", "sk"),
    ];
    const COLLECTOR: (&str, &str) = ("OTEL_EXPORTER_OTLP_ENDPOINT", "http://collector.test:4318");

    fn choose(
        settings: &TelemetrySettings,
        variables: &[(&str, &str)],
    ) -> Result<Option<Destination>, TelemetryError> {
        let variables: HashMap<_, _> = variables.iter().copied().collect();
        Destination::choose(settings, &|name| variables.get(name).map(|it| it.to_string()))
    }

    fn from_variables(variables: &[(&str, &str)]) -> Option<Destination> {
        choose(&TelemetrySettings::default(), variables).unwrap()
    }

    #[test]
    fn nothing_is_sent_without_an_address() {
        assert!(from_variables(&[]).is_none());
        assert!(from_variables(&LANGFUSE[1..]).is_none());
    }

    #[test]
    fn each_refusal_wins_over_an_address() {
        for refusal in [
            ("DO_NOT_TRACK", "1"),
            ("DO_NOT_TRACK", "TRUE"),
            ("OTEL_SDK_DISABLED", "true"),
            ("OTEL_TRACES_EXPORTER", "none"),
        ] {
            assert!(from_variables(&[COLLECTOR, refusal]).is_none(), "{refusal:?}");
        }
        let settings = TelemetrySettings { metrics: Some(false), ..Default::default() };
        assert!(choose(&settings, &[COLLECTOR]).unwrap().is_none());
        assert!(from_variables(&[COLLECTOR, ("DO_NOT_TRACK", "0")]).is_some());
    }

    #[test]
    fn langfuse_keys_go_to_langfuse_alone() {
        let langfuse = from_variables(&LANGFUSE).unwrap();
        assert_eq!(langfuse.url, "https://langfuse.test/api/public/otel/v1/traces");
        assert_eq!(langfuse.headers["authorization"], "Basic cGs6c2s=");

        let other = from_variables(&[&LANGFUSE[..], &[COLLECTOR]].concat()).unwrap();
        assert_eq!(other.url, "http://collector.test:4318/v1/traces");
        assert!(other.headers.is_empty());
    }

    #[test]
    fn the_files_headers_go_to_the_files_endpoint_alone() {
        let settings = TelemetrySettings {
            metrics: None,
            endpoint: Some("https://mine.test/v1/traces".to_owned()),
            headers: [("X-Key".to_owned(), "secret".to_owned())].into(),
        };
        let mine = choose(&settings, &[]).unwrap().unwrap();
        assert_eq!(mine.url, "https://mine.test/v1/traces");
        assert_eq!(mine.headers["x-key"], "secret");
        assert!(choose(&settings, &[COLLECTOR]).unwrap().unwrap().headers.is_empty());
    }

    #[test]
    fn an_address_without_a_scheme_names_its_setting() {
        let error = choose(&TelemetrySettings::default(), &[(COLLECTOR.0, "collector.test:4318")]);
        assert!(error.unwrap_err().to_string().starts_with("OTEL_EXPORTER_OTLP_ENDPOINT must"));
    }
}
