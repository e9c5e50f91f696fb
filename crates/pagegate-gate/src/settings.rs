use serde::{Deserialize, Serialize};

/// What the user may choose. The repair budget is not among it.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// How large a candidate may be.
    pub limits: Limits,
    /// What becomes of a page that cannot be allowed.
    pub on_broken: OnBroken,
}

/// Inclusive limits on one candidate. Past one of them the check is incomplete.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// The page and its code files together; 100 by default.
    pub max_files: usize,
    /// 2 MiB by default.
    pub max_file_bytes: u64,
    /// 8 MiB by default.
    pub max_total_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_files: 100, max_file_bytes: 2 << 20, max_total_bytes: 8 << 20 }
    }
}

/// What becomes of a page that stays broken, or whose check is incomplete.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OnBroken {
    /// Block the delivery.
    #[default]
    #[serde(alias = "block")]
    Fail,
    /// Deliver the original, with its diagnostics.
    Warn,
}
