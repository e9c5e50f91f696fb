//! The daemon: an HTTP API on loopback over a queue of Runs and their SQLite store.
//!
//! `http` turns requests into calls on `runs`, which owns a Run from the queue to its terminal.
//! Clients read only from `store`, so whatever one has seen is on disk.
//!
//! The daemon needs Unix. Elsewhere this crate has only its settings, so that a config can be read.

#[cfg(unix)]
mod api_error;
#[cfg(unix)]
mod daemon;
#[cfg(unix)]
mod data_dir;
#[cfg(unix)]
mod error;
#[cfg(unix)]
mod http;
#[cfg(unix)]
mod live;
#[cfg(unix)]
mod prompt;
#[cfg(unix)]
mod queue;
#[cfg(unix)]
mod runs;
#[cfg(unix)]
mod server;
mod settings;
#[cfg(unix)]
mod store;
#[cfg(unix)]
mod token;
#[cfg(unix)]
mod tool;
#[cfg(unix)]
mod upkeep;

#[cfg(unix)]
pub use error::Error;
#[cfg(unix)]
pub use server::{Options, Server};
pub use settings::{DaemonSettings, default_data_dir};
#[cfg(unix)]
pub use store::read_records;
