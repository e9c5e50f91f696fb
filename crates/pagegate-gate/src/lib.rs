//! Checks an HTML page as a browser would, repairs what has exactly one right repair, and blocks
//! the rest. The command line, the hooks and the daemon all call this one [`Gate`].
//!
//! # Bytes in memory
//!
//! ```
//! use pagegate_gate::{Candidate, Gate};
//!
//! let page = "<script>const state = 'ready\";</script>";
//! let report = Gate::default().fix(&Candidate::in_memory("index.html", page));
//!
//! assert!(report.is_deliverable());
//! let repair = report.repair().expect("the quote has one right repair");
//! assert_eq!(repair.after, b"<script>const state = 'ready';</script>");
//! ```
//!
//! # Files
//!
//! ```
//! use pagegate_gate::{Candidate, Gate};
//!
//! let project = tempfile::tempdir()?;
//! std::fs::write(project.path().join("index.html"), "<script src=app.js></script>")?;
//! std::fs::write(project.path().join("app.js"), "const total = price * ;")?;
//!
//! let report = Gate::default().fix(&Candidate::on_disk(project.path(), "index.html"));
//!
//! assert!(!report.is_deliverable());
//! assert!(report.block_message().unwrap().starts_with("app.js:1:23: "));
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! No call fails or panics: whatever goes wrong is a [`Report`] that blocks delivery and says why.

#![warn(missing_docs)]

mod candidate;
mod check;
mod commit;
mod draft;
mod gate;
mod ledger;
mod load;
mod problem;
mod project;
mod report;
mod revision;
mod settings;
mod stage;

pub use candidate::Candidate;
pub use commit::remove_stale_temporaries;
pub use gate::Gate;
pub use pagegate_contract as contract;
pub use pagegate_syntax::{is_code_file, is_page_file};
pub use report::{AppliedPatch, Obstacle, Repair, Replacement, Report};
pub use settings::{Limits, OnBroken, Settings};
