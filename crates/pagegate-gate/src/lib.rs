//! Checks an HTML page as a browser would, repairs what has exactly one right repair, and blocks
//! the rest. The command line, the hooks and the daemon all call this one [`Gate`], which is
//! `pagegate-core` with a disk, a clock and an atomic commit.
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
//! # A model's reply
//!
//! ```
//! use pagegate_gate::Gate;
//! use pagegate_gate::contract::embed::{Input, Options, Verb};
//!
//! let reply = "Here you are:\n```html\n<script>const state = 'ready\";</script>\n```";
//! let input = Input { reply: Some(reply.into()), ..Input::default() };
//! let answer = Gate::default().answer(Verb::Fix, input, Options::default())?;
//!
//! assert!(answer.verdict.ok);
//! assert_eq!(answer.page, Some("<script>const state = 'ready';</script>\n".into()));
//! # Ok::<(), pagegate_gate::Misuse>(())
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
//! No page makes a call fail or panic: whatever goes wrong is a [`Report`] that blocks delivery and says why.

#![warn(missing_docs)]

mod access;
mod candidate;
mod commit;
mod gate;
mod project;
mod stamp;
mod temporary;
mod walk;

pub use access::copy_access;
pub use candidate::Candidate;
pub use gate::{Gate, new_id};
pub use pagegate_contract as contract;
pub use pagegate_core::{
    AppliedPatch, Browser, BrowserSettings, Cache, Codes, Deliberation, Fate, Limits, Misuse,
    Obstacle, OnBroken, Outcome, Outline, Refusal, Repair, Replacement, Report, Settings, Severity,
    SkipReason, Submission, Told, WeighedReading, canonical_entry, feedback, is_code_file,
    is_page_file, read_options, record_of_run,
};
pub use project::with_real_folder;
pub use stamp::FileStamp;
pub use temporary::{remove_stale_temporaries, sweep_temporaries};
pub use walk::{IGNORE_FILE, Walk, Walked};
