//! `pagegate serve` and `pagegate run`, with real processes.

mod access;
mod acp;
mod api;
mod calls;
mod config;
mod connections;
mod delivery;
#[cfg(target_os = "linux")]
mod disk;
mod erasure;
mod full_disk;
pub(crate) mod harness;
mod migration;
mod presets;
mod processes;
mod queue;
#[cfg(target_os = "linux")]
mod races;
mod run_command;
mod store;
mod tool;
mod trust;
