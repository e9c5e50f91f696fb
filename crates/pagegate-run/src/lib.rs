//! One Run: start an agent, settle its processes, find the page that it touched, call the gate.
//!
//! A Run has two sides. The *host* ([`Runner`]) lives in the daemon or in `pagegate run`. It owns
//! every clock and every decision, and never reads a page. The *worker* ([`worker::main`]) is a
//! process of its own for each Run. It is the agent's parent, adopts the agent's orphans, and then
//! runs the gate, so a parser that overflows its stack or eats memory costs one delivery only.
//!
//! Runs need Unix. Elsewhere this crate has only their settings, so that a config can be read.

#![cfg_attr(not(unix), allow(dead_code))]

mod agent;
#[cfg(unix)]
mod deliverable;
#[cfg(unix)]
mod host;
#[cfg(unix)]
mod processes;
#[cfg(unix)]
mod protocol;
mod settings;
#[cfg(unix)]
pub mod worker;

pub use agent::{Agent, AgentError, AgentSettings, Agents, Permissions, Protocol};
#[cfg(unix)]
pub use deliverable::entry_path;
#[cfg(unix)]
pub use host::{
    Control, Controls, Progress, RunEnd, RunRequest, Runner, Stop, control, end_lost_watch,
    epoch_millis, new_run, remove_temporaries, termination,
};
pub use settings::{DaemonSettings, RunSettings};
