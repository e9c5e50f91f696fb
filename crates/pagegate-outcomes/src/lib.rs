//! Keeps outcome records, draws reports from them, and exports them as spans.
//!
//! The core makes the records. A [`Tally`] takes them from any number of sources, and gives a
//! [`Report`].
//!
//! ```
//! use pagegate_outcomes::Tally;
//!
//! let mut tally = Tally::default();
//! tally.read(&br#"{"runId":"the gate did not run"}"#[..])?;
//!
//! let report = tally.report();
//! assert_eq!((report.unobserved, report.groups.len()), (1, 0));
//! # Ok::<(), std::io::Error>(())
//! ```

mod breakdown;
mod evidence;
mod group;
mod labels;
mod query;
mod read;
mod record_file;
mod render;
mod report;
mod tally;
mod task;
mod telemetry;

pub use breakdown::{Breakdown, Cause, GateSpan, LabelSplit, Period, Trend};
pub use evidence::Gap;
pub use group::{Group, Timing};
pub use pagegate_contract::record::Record;
pub use query::{Query, Unit};
pub use read::{Intake, MalformedLine};
pub use record_file::{append, open_records};
pub use report::Report;
pub use tally::Tally;
pub use task::Tasks;
pub use telemetry::{SECRET_VARIABLES, Telemetry, TelemetryError, TelemetrySettings};
