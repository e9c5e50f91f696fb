//! Keeps an agent from changing its own gate.
//!
//! A [`Watch`] notes the config and ignore files around a project when an agent begins to work.
//! Each config that differs at the end gets a *hold*, which has the text that was in force before.
//! Every command reads configs through the [`Ledger`] of holds and watches, so the agent's text has
//! no effect until a person accepts it.
//!
//! This stops an agent that takes the easy way. It is no sandbox: one that has the user's rights
//! and sets out to erase the ledger can do so.

mod accept;
mod files;
mod hold;
mod ignores;
mod ledger;
mod notice;
mod snapshot;
mod store;
mod watch;

pub use accept::{AcceptError, accept};
pub use files::CONFIG_NAME;
pub use ledger::{InForce, Ledger};
pub use notice::{Changes, Held, Hidden};
pub use snapshot::Scope;
pub use store::{make_private_folder, write_private};
pub use watch::{Pace, Watch};
