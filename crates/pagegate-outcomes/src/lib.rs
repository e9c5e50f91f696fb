//! Content-free outcome records, the reports drawn from them, and their export as spans.

mod delivery;
mod record;
mod telemetry;

pub use pagegate_contract::record::Record;
pub use record::{append, project};
pub use telemetry::{SECRET_VARIABLES, Telemetry, TelemetryError, TelemetrySettings};
