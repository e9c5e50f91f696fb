//! The ignore files around a project, and the pages that a change to them has hidden.

use std::{
    collections::BTreeSet,
    ffi::OsString,
    path::{Path, PathBuf},
};

use ignore::gitignore::{Gitignore, GitignoreBuilder, gitconfig_excludes_path};
use pagegate_gate::is_page_file;
use serde::{Deserialize, Serialize};

use crate::{
    files::{IGNORE_NAMES, quick_walk, text_of},
    notice::Hidden,
};

/// In the order in which they decide.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ignores(Vec<IgnoreFile>);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct IgnoreFile {
    path: OsString,
    /// Where its patterns start.
    folder: OsString,
    text: String,
}

impl Ignores {
    pub(crate) fn read(tops: &[PathBuf], folders: &BTreeSet<PathBuf>) -> Self {
        let deepest_first = |name| folders.iter().rev().map(move |it| (it.join(name), &**it));
        let global = gitconfig_excludes_path().zip(tops.first().map(PathBuf::as_path));
        let files = IGNORE_NAMES.into_iter().flat_map(deepest_first).chain(global);
        let read = |(path, folder): (PathBuf, &Path)| {
            Some(IgnoreFile { text: text_of(&path)?, path: path.into(), folder: folder.into() })
        };
        Self(files.filter_map(read).collect())
    }

    /// The pages that these files let be seen and those of `now` do not. `is_old` tells which
    /// other files were there all along.
    pub(crate) fn hidden_by(
        &self,
        mut now: Self,
        tops: &[PathBuf],
        is_old: impl Fn(&Path) -> bool,
    ) -> Vec<Hidden> {
        now.0.retain(|file| self.0.iter().any(|it| it.path == file.path) || !is_old(file.path()));
        if now == *self {
            return Vec::new();
        }
        let (before, now) = (self.matchers(), now.matchers());
        let hidden = |page: &Path| {
            let by = is_page_file(&page.to_string_lossy()).then(|| hider(&now, page))??;
            hider(&before, page).is_none().then(|| Hidden { page: page.into(), by: by.into() })
        };
        let mut files = quick_walk().run_in_each(tops, hidden).files;
        files.sort_unstable();
        files.dedup();
        files
    }

    fn matchers(&self) -> Vec<(&Path, Gitignore)> {
        self.0.iter().filter_map(|file| Some((file.path(), file.matcher()?))).collect()
    }
}

impl IgnoreFile {
    fn path(&self) -> &Path {
        Path::new(&self.path)
    }

    fn matcher(&self) -> Option<Gitignore> {
        let mut builder = GitignoreBuilder::new(&self.folder);
        for line in self.text.trim_start_matches('\u{feff}').lines() {
            // A walk passes over a pattern that makes no sense, too.
            builder.add_line(None, line).ok();
        }
        builder.build().ok()
    }
}

/// The file that keeps a walk from `page`, or from a folder on the way to it.
fn hider<'a>(matchers: &[(&'a Path, Gitignore)], page: &Path) -> Option<&'a Path> {
    page.ancestors().find_map(|path| {
        let above =
            matchers.iter().filter(|(_, it)| path.starts_with(it.path()) && path != it.path());
        let mut verdicts = above.map(|(file, it)| (*file, it.matched(path, path != page)));
        let (file, verdict) = verdicts.find(|(_, verdict)| !verdict.is_none())?;
        verdict.is_ignore().then_some(file)
    })
}
