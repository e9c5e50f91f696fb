//! Finds the pages under a folder.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use ignore::{DirEntry, WalkBuilder, WalkState};
use pagegate_gate::is_page_file;

/// The pages under `folder` in path order, and what could not be read on the way.
///
/// Hidden files, `node_modules` and linked folders are passed over, and so is each folder whose
/// path from `folder` `is_excluded`.
pub(super) fn pages_under(
    folder: &Path,
    honour_ignores: bool,
    is_excluded: impl Fn(&Path) -> bool + Send + Sync + 'static,
) -> (Vec<PathBuf>, Vec<String>) {
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(honour_ignores).hidden(true);
    if honour_ignores {
        // In a repository, git's rules end at its top. Elsewhere a .gitignore counts all the same.
        walk.require_git(is_in_repository(folder)).add_custom_ignore_filename(".pagegateignore");
    }
    let top = folder.to_owned();
    walk.filter_entry(move |entry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        let is_excluded = || entry.path().strip_prefix(&top).is_ok_and(&is_excluded);
        !(is_folder && (entry.file_name() == "node_modules" || is_excluded()))
    });

    let (sender, receiver) = mpsc::channel();
    walk.build_parallel().run(|| {
        Box::new(|entry| {
            if entry.as_ref().map_or_else(ignore::Error::is_io, is_page) {
                sender.send(entry.map(DirEntry::into_path)).ok();
            }
            WalkState::Continue
        })
    });

    let (mut pages, mut failures) = (Vec::new(), Vec::new());
    for found in receiver.try_iter() {
        match found {
            Ok(page) => pages.push(page),
            Err(error) => failures.push(error.to_string()),
        }
    }
    pages.sort_unstable();
    failures.sort_unstable();
    (pages, failures)
}

fn is_page(entry: &DirEntry) -> bool {
    is_page_file(&entry.file_name().to_string_lossy())
        && entry.file_type().is_some_and(|kind| kind.is_file() || entry.path().is_file())
}

fn is_in_repository(folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|real| real.ancestors().any(|it| it.join(".git").exists()))
}
