//! Finds the user's browser.

use std::env;
use std::path::{Path, PathBuf};

/// The headless shell comes first, since it opens a page in half the time.
#[rustfmt::skip]
const NAMES: [&str; 9] = [
    "chrome-headless-shell", "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome",
    "google-chrome-stable", "chrome", "microsoft-edge", "microsoft-edge-stable",
];

/// Those that do not start with `/` are in the home folder.
const USUAL_PLACES: [&str; 12] = [
    "/usr/bin/chromium",
    "/usr/bin/chromium-browser",
    "/opt/google/chrome/chrome",
    "/opt/microsoft/msedge/msedge",
    "/snap/bin/chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    "Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "Applications/Chromium.app/Contents/MacOS/Chromium",
    "Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    ".nix-profile/bin/chromium",
];

const HOW_TO_GET_ONE: &str = "Install Chromium, Chrome or Edge (`apt install chromium`, or \
    `brew install --cask google-chrome`), or give its path as `browser.program` or CHROME_PATH";

/// An absolute path. A browser that was named is never replaced by another.
pub(super) fn find(setting: Option<&Path>) -> Result<PathBuf, String> {
    let variable = env::var_os("CHROME_PATH").filter(|it| !it.is_empty()).map(PathBuf::from);
    if let Some(named) = setting.or(variable.as_deref()) {
        let found = which::which(named).ok().and_then(|it| std::path::absolute(it).ok());
        return found.ok_or_else(|| {
            format!("there is no browser at {}. {HOW_TO_GET_ONE}", named.display())
        });
    }
    // A relative folder on the PATH may be the one that the pages came in.
    let on_path = NAMES.iter().filter_map(|it| which::which_global(it).ok());
    let home = dirs::home_dir().unwrap_or_default();
    let in_usual_places = USUAL_PLACES.iter().filter_map(|it| which::which(home.join(it)).ok());
    (on_path.chain(in_usual_places).find(|it| it.is_absolute())).ok_or_else(|| {
        format!("the level `browser` needs Chromium, and none was found. {HOW_TO_GET_ONE}")
    })
}
