//! `pagegate serve` and `pagegate run`, with real processes.

mod access;
mod acp;
mod api;
mod config;
mod connections;
mod delivery;
mod erasure;
mod full_disk;
pub(crate) mod harness;
mod presets;
mod processes;
mod queue;
mod run_command;
mod store;
mod tool;
mod trust;
