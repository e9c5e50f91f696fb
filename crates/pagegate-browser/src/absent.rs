//! Stands in for a build that leaves the browser out, or has no way to give it its pipe.

use std::sync::Arc;
use std::time::Duration;

use pagegate_core::{Browser, BrowserSettings, Observation, Settings};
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

    /// It refuses at once.
    pub fn longest_load(_: &BrowserSettings) -> Duration {
        Duration::ZERO
    }

    /// There is nothing to give up.
    pub fn interrupt(&self) {}
}

impl Browser for Chromium {
    fn load(&self, _: &Site<'_>, _: &Settings) -> Result<Observation, String> {
        Err(String::from(if cfg!(unix) {
            "this pagegate was built without the feature `browser`"
        } else {
            "the level `browser` needs Linux or macOS; on Windows, run pagegate in WSL"
        }))
    }
}
