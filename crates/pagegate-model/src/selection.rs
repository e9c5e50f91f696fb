//! What is to be gathered, and how much of it there may be.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// The files from which a candidate is gathered, as [`Files`](crate::Files) knows them.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// A page, or a script that is judged on its own.
    pub entry: PathBuf,
    /// Scripts to judge whether or not the page loads them. Any other file is passed over.
    pub related: Vec<PathBuf>,
}

/// Inclusive limits on one candidate. Past one of them the check is incomplete.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// The page and its code files together; 1,000 by default.
    pub max_files: usize,
    /// 16 MiB by default.
    pub max_file_bytes: u64,
    /// 64 MiB by default.
    pub max_total_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_files: 1000, max_file_bytes: 16 << 20, max_total_bytes: 64 << 20 }
    }
}
