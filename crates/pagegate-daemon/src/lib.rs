//! The daemon: an HTTP API on loopback over a queue of Runs and their SQLite store.
//!
//! `http` turns requests into calls on `runs`, which owns a Run from the queue to its terminal.
//! Clients read only from `store`, so whatever one has seen is on disk.

mod api_error;
mod daemon;
mod data_dir;
mod error;
mod http;
mod live;
mod queue;
mod runs;
mod server;
mod settings;
mod store;
mod token;
mod tool;
mod upkeep;

pub use data_dir::default_data_dir;
pub use error::Error;
pub use runs::record_of;
pub use server::{Options, Server};
pub use settings::DaemonSettings;
pub use store::read_records;
