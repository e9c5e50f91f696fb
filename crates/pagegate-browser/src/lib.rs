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

#[cfg(not(all(unix, feature = "chromium")))]
mod absent;
#[cfg(all(unix, feature = "chromium"))]
mod chromium;
#[cfg(all(unix, feature = "chromium"))]
mod faults;
#[cfg(all(unix, feature = "chromium"))]
mod pool;
#[cfg(all(unix, feature = "chromium"))]
mod serve;
#[cfg(all(unix, feature = "chromium"))]
mod visit;

#[cfg(not(all(unix, feature = "chromium")))]
pub use absent::Chromium;
#[cfg(all(unix, feature = "chromium"))]
pub use pool::Chromium;
