//! Stands in for a build that leaves the exporter out.

use pagegate_contract::record::Record;

use super::{TelemetryError, TelemetrySettings};

/// Sends nothing.
#[derive(Debug, Default)]
pub struct Telemetry;

impl Telemetry {
    /// Fails if the config asks for spans. The environment's variables may be for other programs.
    pub fn start(settings: &TelemetrySettings) -> Result<Self, TelemetryError> {
        let is_wanted = settings.endpoint.is_some() && settings.metrics != Some(false);
        if is_wanted { Err(TelemetryError::Absent) } else { Ok(Self) }
    }

    pub fn is_on(&self) -> bool {
        false
    }

    pub fn send(&self, _: &Record) {}

    pub fn shutdown(&self) {}
}
