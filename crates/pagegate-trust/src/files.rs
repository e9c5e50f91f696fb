//! Finds the files that decide how a project's pages are judged.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use pagegate_gate::{IGNORE_FILE, Walk};

/// The name of the config file.
pub const CONFIG_NAME: &str = "pagegate.toml";
/// As a [`Walk`] reads them, the strongest first.
pub(crate) const IGNORE_NAMES: [&str; 4] =
    [IGNORE_FILE, ".ignore", ".gitignore", ".git/info/exclude"];
/// An agent may be started in a home folder, and must not wait for all of it.
const MAX_WALK_TIME: Duration = Duration::from_secs(1);

/// Every folder above `tops`, and each under them that has a config or an ignore file. A page can
/// be named wherever it is, so hidden and ignored folders count too.
pub(crate) fn folders_around(tops: &[PathBuf]) -> BTreeSet<PathBuf> {
    let with_rules = |file: &Path| {
        let name = file.file_name()?.to_str()?;
        (name == CONFIG_NAME || IGNORE_NAMES.contains(&name))
            .then(|| file.parent())?
            .map(Path::to_owned)
    };
    let inner = quick_walk().entering_dot_folders().run_in_each(tops, with_rules).files;
    tops.iter().flat_map(|top| top.ancestors()).map(Path::to_owned).chain(inner).collect()
}

pub(crate) fn quick_walk() -> Walk {
    Walk::default().until(Instant::now() + MAX_WALK_TIME)
}

/// `None` unless there is a regular file that can be read.
pub(crate) fn text_of(file: &Path) -> Option<String> {
    let bytes = file.is_file().then(|| fs::read(file).ok())??;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
