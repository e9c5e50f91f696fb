//! `pagegate.toml`: the one settings file of every interface.

mod file;
mod finder;

use std::path::PathBuf;

pub(crate) use file::{Config, LevelArg};
pub(crate) use finder::Finder;

/// Where a daemon keeps its data unless a flag says otherwise.
pub(crate) fn default_data_dir() -> PathBuf {
    let chosen = std::env::var_os("PAGEGATE_DATA_DIR").filter(|path| !path.is_empty());
    chosen.map_or_else(|| dirs::data_dir().unwrap_or_default().join("pagegate"), PathBuf::from)
}
