//! The exporter's HTTP client. It blocks, which suits the SDK's own export thread.

use std::{fs, io, path::Path, time::Duration};

use opentelemetry_http::{Bytes, HttpClient, HttpError, Request, Response};
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceResponse;
use prost::Message;
use ureq::{
    http::{HeaderMap, HeaderValue, header},
    tls::{PemItem, RootCerts, TlsConfig},
};

use super::{TelemetryError, destination::Destination, exporter::variable};

/// OpenTelemetry's default for one export.
const DEFAULT_TIMEOUT_MS: u64 = 10_000;

#[derive(Debug)]
pub(super) struct Client {
    agent: ureq::Agent,
    destination: Destination,
}

impl Client {
    pub(super) fn new(destination: Destination) -> Result<Self, TelemetryError> {
        let timeout = exporter_variable("TIMEOUT").and_then(|ms| ms.parse().ok());
        // Zero means no limit.
        let timeout = Some(timeout.unwrap_or(DEFAULT_TIMEOUT_MS)).filter(|ms| *ms > 0);
        let roots = match exporter_variable("CERTIFICATE") {
            Some(path) => certificates(path.as_ref())
                .map_err(|source| TelemetryError::Certificate { path: path.into(), source })?,
            None => RootCerts::WebPki,
        };
        #[allow(deprecated, reason = "for lacking post-quantum ciphers, which only aws-lc has")]
        let ciphers = rustls::crypto::ring::default_provider().into();
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(ciphers);
        let config = ureq::Agent::config_builder()
            .timeout_global(timeout.map(Duration::from_millis))
            .tls_config(tls.root_certs(roots).build())
            // The exporter reads the status to decide on a retry.
            .http_status_as_error(false)
            // Headers hold keys, which are for the configured host alone.
            .max_redirects(0)
            .build();
        Ok(Self { agent: config.into(), destination })
    }

    /// The exporter adds the standard variables' headers whatever the address is.
    fn address(&self, headers: &mut HeaderMap) {
        if !self.destination.takes_standard_headers {
            let is_gzip = headers.get(header::CONTENT_ENCODING).is_some_and(|it| it == "gzip");
            headers.clear();
            headers
                .insert(header::CONTENT_TYPE, HeaderValue::from_static("application/x-protobuf"));
            headers.extend(
                is_gzip.then(|| (header::CONTENT_ENCODING, HeaderValue::from_static("gzip"))),
            );
        }
        for (name, value) in &self.destination.headers {
            headers.entry(name).or_insert_with(|| value.clone());
        }
    }

    fn post(&self, mut request: Request<Bytes>) -> Result<Response<Bytes>, ureq::Error> {
        self.address(request.headers_mut());
        let (head, mut body) = self.agent.run(request.map(|body| body.to_vec()))?.into_parts();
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
        } else if let Ok(answer) = ExportTraceServiceResponse::decode(&**response.body())
            && let Some(partial) = answer.partial_success.filter(|it| *it != Default::default())
        {
            let (count, cause) = (partial.rejected_spans, partial.error_message);
            tracing::warn!(
                "the span collector rejected {count} spans: {:.300}",
                format!("{cause:?}")
            );
        }
        Ok(response)
    }
}

/// A standard exporter setting: the one for traces, else the one for every signal.
pub(super) fn exporter_variable(name: &str) -> Option<String> {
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
