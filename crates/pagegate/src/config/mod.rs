//! `pagegate.toml`: the one settings file of every interface.

mod file;
mod finder;

pub(crate) use file::{Config, LevelArg};
pub(crate) use finder::Finder;
