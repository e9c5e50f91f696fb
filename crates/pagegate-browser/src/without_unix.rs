//! Stands in where pagegate has no way to give Chromium its pipe.

use std::sync::Arc;

use pagegate_core::{Browser, Observation, Settings};
use pagegate_model::Site;

/// Passes no page.
#[derive(Default)]
pub struct Chromium;

impl Chromium {
    /// Starts nothing.
    pub fn new() -> Arc<Self> {
        Arc::new(Self)
    }

    /// How many pages it takes at once.
    pub fn lanes() -> usize {
        1
    }

    /// There is nothing to give up.
    pub fn interrupt(&self) {}
}

impl Browser for Chromium {
    fn load(&self, _: &Site<'_>, _: &Settings) -> Result<Observation, String> {
        Err("the level `browser` needs Linux or macOS; on Windows, run pagegate in WSL".to_owned())
    }
}
