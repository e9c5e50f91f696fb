//! The core's side of the level `browser`: it hands over a page that has passed, and runs nothing.

use std::path::PathBuf;
use std::time::Duration;

use pagegate_contract::TimeSpan;
use pagegate_model::Site;
use pagegate_syntax::{Fault, SourceFile};
use serde::{Deserialize, Serialize};

use crate::Settings;

/// Loads pages. `pagegate-browser` has the one that drives Chromium.
pub trait Browser: Send + Sync {
    /// The error says why the page could not be loaded, where that is no fault of the page.
    fn load(&self, site: &Site<'_>, settings: &Settings) -> Result<Observation, String>;
}

/// What a browser saw of one page.
#[derive(Debug, Default)]
pub struct Observation {
    /// In the order in which they happened. They are in the model's files, and then in these.
    pub faults: Vec<Fault>,
    /// Files with a fault that the page asked for only as it ran.
    pub other_files: Vec<SourceFile>,
    /// A PNG image, if the settings ask for one.
    pub screenshot: Option<Vec<u8>>,
}

/// The `[browser]` table.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BrowserSettings {
    /// Chromium, Chrome, Edge or the headless shell. By default `CHROME_PATH`, else the first found.
    pub program: Option<PathBuf>,
    /// Runs pages without Chromium's sandbox, which root cannot have.
    pub no_sandbox: bool,
    /// The hosts from which pagegate fetches files for a page. By default, some public CDNs.
    pub cdns: Option<Vec<String>>,
    /// A server that has `https://HOST/PATH` at `MIRROR/HOST/PATH`, and is asked instead.
    pub mirror: Option<String>,
    /// How long a page is watched after its load event.
    pub settle: TimeSpan,
    /// How long a page may take, apart from that and from fetching its libraries.
    pub timeout: TimeSpan,
    /// The memory that a page may add to the browser's.
    pub memory_mb: u64,
    /// Asks for [`Report::screenshot`](crate::Report::screenshot).
    #[serde(skip)]
    pub takes_screenshot: bool,
}

impl Default for BrowserSettings {
    fn default() -> Self {
        Self {
            program: None,
            no_sandbox: false,
            cdns: None,
            mirror: None,
            settle: TimeSpan(Duration::from_millis(250)),
            timeout: TimeSpan::seconds(10),
            memory_mb: 1024,
            takes_screenshot: false,
        }
    }
}
