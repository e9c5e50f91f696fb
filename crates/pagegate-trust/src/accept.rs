//! A person's word that a config is right as it is.

use std::{env, io, path::Path};

use pagegate_gate::with_real_folder;

use crate::{files::text_of, hold::Hold, ledger::Ledger, store::Shelf, watch::Watch};

/// Claude Code, Codex, Gemini CLI and Cursor set these for the commands that a model runs.
const AGENTS_MARKS: [&str; 4] = ["CLAUDECODE", "CODEX_THREAD_ID", "GEMINI_CLI", "CURSOR_AGENT"];

#[derive(Debug, thiserror::Error)]
pub enum AcceptError {
    #[error("a Run is at work there; a person can accept the file when it has ended")]
    DuringRun,
    #[error("an agent cannot accept it; a person can, in a terminal of their own")]
    ByAgent,
    #[error("cannot store that")]
    Store(#[from] io::Error),
}

/// Puts the config at this absolute path in force as it is on disk. `false` if it already was.
pub fn accept(config: &Path) -> Result<bool, AcceptError> {
    let config = with_real_folder(config);
    if Ledger::open().overrule(&config).is_none() {
        return Ok(false);
    }
    let over = |shelf| Watch::all(shelf).filter(|it| it.covers(&config)).map(move |it| (shelf, it));
    let working: Vec<_> = over(Shelf::Working).collect();
    if working.iter().any(|(_, watch)| watch.is_kept()) {
        return Err(AcceptError::DuringRun);
    }
    if !working.is_empty() && AGENTS_MARKS.iter().any(|name| env::var_os(name).is_some()) {
        return Err(AcceptError::ByAgent);
    }
    for (shelf, mut watch) in working.into_iter().chain(over(Shelf::Resting)) {
        watch.snapshot.set(&config, text_of(&config));
        watch.store_again(shelf)?;
    }
    Hold::all().iter().filter(|hold| hold.is_on(&config)).try_for_each(|hold| hold.lift())?;
    Ok(true)
}
