//! The daemon: an HTTP API on loopback over a queue of Runs and their SQLite store.
//!
//! `http` turns requests into calls on `runs`, which owns a Run from the queue to its terminal.
//! Clients read only from `store`, so whatever one has seen is on disk.

#![cfg(unix)]

mod api_error;
mod daemon;
mod data_dir;
mod error;
mod http;
mod live;
mod prompt;
mod queue;
mod runs;
mod server;
mod store;
mod token;
mod tool;
mod upkeep;

pub use error::Error;
pub use server::{Options, Server};
pub use store::read_records;
