//! `pagegate serve` and `pagegate run`, with real processes.

mod access;
mod acp;
mod api;
mod config;
mod delivery;
mod full_disk;
pub(crate) mod harness;
mod processes;
mod queue;
mod run_command;
mod store;
mod tool;
