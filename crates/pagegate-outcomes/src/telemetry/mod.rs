//! Sends each record as one span to Langfuse or any OpenTelemetry collector, over OTLP/HTTP.

#[cfg(not(feature = "telemetry"))]
mod absent;
#[cfg(feature = "telemetry")]
mod attributes;
#[cfg(feature = "telemetry")]
mod client;
#[cfg(feature = "telemetry")]
mod destination;
#[cfg(feature = "telemetry")]
mod exporter;

use std::{collections::BTreeMap, io, path::PathBuf};

#[cfg(not(feature = "telemetry"))]
pub use absent::Telemetry;
#[cfg(feature = "telemetry")]
pub use exporter::Telemetry;

/// The variables that hold a collector's keys. An agent must not inherit them.
pub const SECRET_VARIABLES: &[&str] = &[
    "LANGFUSE_PUBLIC_KEY",
    "LANGFUSE_SECRET_KEY",
    "OTEL_EXPORTER_OTLP_HEADERS",
    "OTEL_EXPORTER_OTLP_TRACES_HEADERS",
];

/// `[telemetry]` in `pagegate.toml`. A misspelt key is an error, since it may be a refusal to send.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TelemetrySettings {
    /// `false` stops all spans, whatever else is set.
    pub metrics: Option<bool>,
    /// The collector's base address, as in `OTEL_EXPORTER_OTLP_ENDPOINT`.
    pub endpoint: Option<String>,
    /// Further HTTP headers for the collector.
    pub headers: BTreeMap<String, String>,
}

/// Why the telemetry settings cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum TelemetryError {
    #[error("{setting} must be an http:// or https:// address")]
    Endpoint { setting: &'static str },
    #[error("telemetry.headers.{name} is not a valid HTTP header")]
    Header { name: String },
    #[error("cannot read the collector's certificates from {}", path.display())]
    Certificate { path: PathBuf, source: io::Error },
    #[cfg(feature = "telemetry")]
    #[error("cannot set up the OTLP exporter")]
    Exporter(#[from] opentelemetry_otlp::ExporterBuildError),
    #[error(
        "telemetry.endpoint is set, but this pagegate was built without the feature `telemetry`"
    )]
    Absent,
}
