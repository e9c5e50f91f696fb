//! The folders that an agent's session has worked in.

use std::path::{Path, PathBuf};

/// The folder to add to `known` now that the agent is in `here`. One inside the project counts,
/// since it may be hidden or ignored. One above it does not, since it holds other people's work.
pub(super) fn beyond(known: &[PathBuf], here: &Path) -> Option<PathBuf> {
    let folder = worktree_of(here, &known[0]).unwrap_or(here);
    (!known[0].starts_with(folder) && !known.iter().any(|it| it == folder))
        .then(|| folder.to_owned())
}

/// For a file in a further git worktree, the same file in the project's own checkout.
pub(super) fn twin(file: &Path, project: &Path) -> Option<PathBuf> {
    let inside = file.strip_prefix(worktree_of(file, project)?).ok()?;
    Some(project.ancestors().find(|it| it.join(".git").exists())?.join(inside))
}

/// The top of the worktree that `path` is in, unless the project is in that too.
fn worktree_of<'a>(path: &'a Path, project: &Path) -> Option<&'a Path> {
    path.ancestors().take_while(|it| !project.starts_with(it)).find(|it| it.join(".git").is_file())
}
