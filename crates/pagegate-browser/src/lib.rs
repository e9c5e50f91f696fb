//! The level `browser`: loads a page in the user's Chromium, and says what failed.
//!
//! ```no_run
//! use pagegate_browser::Chromium;
//! use pagegate_gate::{Candidate, Gate, Settings, contract::Level};
//!
//! let settings = Settings { level: Level::Browser, ..Settings::default() };
//! let gate = Gate::new(settings).with_browser(Chromium::new());
//! let report = gate.check(&Candidate::on_disk("site", "index.html"));
//! ```
//!
//! The page is untrusted. Chromium can resolve no name and no address, so all that a page gets
//! comes from `serve`, over the pipe that `chromium` speaks through. `visit` follows one page and
//! writes down its events, and `faults` says which of them are held against it.

#![warn(missing_docs)]

#[cfg(unix)]
mod chromium;
#[cfg(unix)]
mod faults;
#[cfg(unix)]
mod pool;
#[cfg(unix)]
mod serve;
#[cfg(unix)]
mod visit;
#[cfg(not(unix))]
mod without_unix;

#[cfg(unix)]
pub use pool::Chromium;
#[cfg(not(unix))]
pub use without_unix::Chromium;
