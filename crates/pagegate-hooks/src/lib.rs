//! Answers the hooks of coding agents with the gate's verdict.
//!
//! `protocol` turns an agent's payload into an event and a reply into its JSON. [`Hook`] decides
//! what to do at each event. `work` knows what the agent touched, and which faults were there
//! before. `install` edits the agent's settings.

mod finding;
mod hook;
mod install;
mod message;
mod protocol;
mod work;

pub use hook::{Answer, Hook, Policy};
pub use install::{HookCommand, InstallError, install, uninstall};
pub use protocol::{Agent, Event, PayloadError};
