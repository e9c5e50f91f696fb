//! The folders that an agent's session has worked in.

use std::path::{Path, PathBuf};

/// The folder to add to `known` now that the agent is in `here`, if a walk of those misses it.
pub(super) fn beyond(known: &[PathBuf], here: &Path) -> Option<PathBuf> {
    let is_hidden = |inside: &Path| inside.iter().any(|it| it.as_encoded_bytes().starts_with(b"."));
    if known.iter().any(|it| here.strip_prefix(it).is_ok_and(|inside| !is_hidden(inside))) {
        return None;
    }
    let mut outside = here.ancestors().take_while(|it| !known[0].starts_with(it));
    Some(outside.find(|it| is_worktree(it)).unwrap_or(here).to_owned())
}

/// Where `file`, which is under `folder`, is in the project's own checkout, if `folder` is a
/// further git worktree.
pub(super) fn twin(file: &Path, folder: &Path, project: &Path) -> Option<PathBuf> {
    let inside =
        file.strip_prefix(folder).ok().filter(|_| folder != project && is_worktree(folder))?;
    Some(project.ancestors().find(|it| it.join(".git").exists())?.join(inside))
}

fn is_worktree(folder: &Path) -> bool {
    folder.join(".git").is_file()
}
