//! The exporter's HTTP client. It blocks, which suits the SDK's own export thread.

use std::{fs, io, path::Path, time::Duration};

use opentelemetry_http::{Bytes, HttpClient, HttpError, Request, Response};
use ureq::tls::{PemItem, RootCerts, TlsConfig};

use super::{TelemetryError, variable};

/// OpenTelemetry's default for one export.
const DEFAULT_TIMEOUT_MS: u64 = 10_000;

#[derive(Debug)]
pub(super) struct Client(ureq::Agent);

impl Client {
    pub(super) fn new() -> Result<Self, TelemetryError> {
        let timeout = exporter_variable("TIMEOUT").and_then(|ms| ms.parse().ok());
        let roots = match exporter_variable("CERTIFICATE") {
            Some(path) => certificates(path.as_ref())
                .map_err(|source| TelemetryError::Certificate { path: path.into(), source })?,
            None => RootCerts::WebPki,
        };
        let config = ureq::Agent::config_builder()
            .timeout_global(Some(Duration::from_millis(timeout.unwrap_or(DEFAULT_TIMEOUT_MS))))
            .tls_config(TlsConfig::builder().root_certs(roots).build())
            // The exporter reads the status to decide on a retry.
            .http_status_as_error(false)
            // Headers hold keys, which are for the configured host alone.
            .max_redirects(0)
            .build();
        Ok(Self(config.into()))
    }

    fn post(&self, request: Request<Bytes>) -> Result<Response<Bytes>, ureq::Error> {
        let (head, mut body) = self.0.run(request.map(|body| body.to_vec()))?.into_parts();
        Ok(Response::from_parts(head, body.read_to_vec()?.into()))
    }
}

#[async_trait::async_trait]
impl HttpClient for Client {
    async fn send_bytes(&self, request: Request<Bytes>) -> Result<Response<Bytes>, HttpError> {
        let response = self
            .post(request)
            .inspect_err(|error| tracing::warn!("cannot reach the span collector: {error}"))?;
        if !response.status().is_success() {
            tracing::warn!("the span collector answered {}", response.status());
        }
        Ok(response)
    }
}

/// A standard exporter setting: the one for traces, else the one for every signal.
fn exporter_variable(name: &str) -> Option<String> {
    variable(&format!("OTEL_EXPORTER_OTLP_TRACES_{name}"))
        .or_else(|| variable(&format!("OTEL_EXPORTER_OTLP_{name}")))
}

fn certificates(path: &Path) -> io::Result<RootCerts> {
    let mut certificates = Vec::new();
    for item in ureq::tls::parse_pem(&fs::read(path)?) {
        if let PemItem::Certificate(certificate) = item.map_err(io::Error::other)? {
            certificates.push(certificate);
        }
    }
    if certificates.is_empty() {
        return Err(io::Error::other("it holds no PEM certificate"));
    }
    Ok(certificates.into())
}
