//! Content-free outcome records, the reports drawn from them, and their export as spans.
//!
//! [`project`] makes the record of a Run. A [`Tally`] takes records from any number of sources,
//! and gives a [`Report`].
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

mod delivery;
mod evidence;
mod read;
mod record;
mod record_file;
mod render;
mod report;
mod tally;
mod telemetry;

pub use evidence::Gap;
pub use pagegate_contract::record::Record;
pub use read::{Intake, MalformedLine};
pub use record::{project, project_page};
pub use record_file::{append, open_records};
pub use report::{Group, Report, Timing};
pub use tally::Tally;
pub use telemetry::{SECRET_VARIABLES, Telemetry, TelemetryError, TelemetrySettings};
