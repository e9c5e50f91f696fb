//! Checks a page, repairs it in memory within the budget, and says what came of it.
//!
//! The core has no disk, thread or clock of its own. It reads through [`Files`], takes the time
//! from a [`Host`], and hands a repair to whoever asked for it, so it runs as WebAssembly too.
//! Programs with a file system call `pagegate-gate`, which supplies all three.
//!
//! ```
//! use pagegate_core::{Cache, Engine, Goal, MemoryFiles, Outcome, Selection, Settings, StoppedClock};
//!
//! let mut files = MemoryFiles::default();
//! files.insert("index.html", "<script type=module>import './app.js';</script>");
//! files.insert("app.js", "export const state = 'ready\";");
//!
//! let engine = Engine { settings: &Settings::default(), host: &StoppedClock, cache: &Cache::default() };
//! let selection = Selection { entry: "index.html".into(), related: Vec::new() };
//! let report = engine.run(&files, &selection, Goal::Preview);
//!
//! let Outcome::Fixable(repair) = report.outcome() else { panic!("the quote has one repair") };
//! assert_eq!(repair.after, b"export const state = 'ready';");
//! ```

#![warn(missing_docs)]

mod browser;
mod cache;
mod call;
mod check;
mod commit;
mod consult;
mod deliberation;
mod diagnosis;
mod draft;
mod engine;
mod feedback;
mod host;
mod ledger;
mod outcome;
mod outline;
mod record;
mod report;
mod revision;
mod settings;
mod stage;
mod submission;
mod visit;
mod wire;

pub use browser::{Browser, BrowserSettings, Observation};
pub use cache::Cache;
pub use call::{Call, Misuse, read_options};
pub use commit::{CommitError, Destination, Verified};
pub use deliberation::{Deliberation, WeighedReading};
pub use engine::{Engine, Goal};
pub use feedback::{Excerpt, Lines, MAX_FEEDBACK_CHARACTERS, Told, feedback, harmless};
pub use host::{Host, StoppedClock};
pub use outcome::{AppliedPatch, Obstacle, Outcome, Repair, Replacement, SkipReason};
pub use outline::Outline;
pub use pagegate_contract::{OnBroken, Severity};
pub use pagegate_model::{
    FileError, Files, Found, Limits, MemoryFiles, Selection, name_of, normalize,
};
pub use pagegate_repair::{Fate, Refusal};
pub use pagegate_syntax::{canonical_entry, is_code_file, is_page_file};
pub use record::{Delivery, DeliveryClass, record_of_run};
pub use report::Report;
pub use settings::{Codes, Settings};
pub use submission::Submission;
