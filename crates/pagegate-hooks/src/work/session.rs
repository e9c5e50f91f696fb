//! What one call of the hook leaves for the next. It lives in the user's cache folder, never in
//! the project, and losing it costs only precision.

use std::{
    fs::{self, DirBuilder, File},
    io::{self, Write},
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::{Baseline, digest};
use crate::Event;

/// The last part is the format's version: a build that writes another uses another folder.
const SESSIONS: &str = "pagegate/hooks/1";
const BASELINE: &str = "baseline.json";
const JOURNAL: &str = "journal.jsonl";
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);

pub(crate) struct Session {
    /// The folders that the agent works in, the one in which the session began first.
    pub(crate) folders: Vec<PathBuf>,
    state: Option<PathBuf>,
}

/// Something that happened since the baseline was taken. Tools run in parallel, so these are
/// appended and never rewritten.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Entry {
    /// The user sent a prompt, so the agent may have begun to write.
    Prompted,
    Wrote {
        file: PathBuf,
        at: SystemTime,
    },
    /// The candidate with this hash has a record.
    Recorded(String),
    /// For the agent, at the next event that can be answered.
    Pending(String),
    Delivered,
    AskedForTurn,
}

impl Session {
    pub(crate) fn of(event: &Event) -> Self {
        let sessions = dirs::cache_dir().map(|cache| cache.join(SESSIONS));
        let state_of = |folder: &Path| {
            let key = digest((event.agent, &event.session_id, folder));
            Some(sessions.as_ref()?.join(format!("{key:016x}")))
        };
        // The agent may have changed into a subfolder since the session began.
        let has_state = |folder: &&Path| state_of(folder).is_some_and(|state| state.exists());
        let first = event.folder().ancestors().find(has_state).unwrap_or(event.folder());
        let others = event.folders[1..].iter().filter(|folder| !folder.starts_with(first));
        let folders = [first.to_owned()].into_iter().chain(others.cloned()).collect();
        Self { folders, state: state_of(first) }
    }

    pub(crate) fn baseline(&self) -> Option<Baseline> {
        serde_json::from_slice(&self.read(BASELINE)).ok()
    }

    pub(crate) fn journal(&self) -> Vec<Entry> {
        let journal = self.read(JOURNAL);
        let lines = journal.split(|byte| *byte == b'\n');
        lines.filter_map(|line| serde_json::from_slice(line).ok()).collect()
    }

    pub(crate) fn note(&self, entry: &Entry) -> io::Result<()> {
        let mut line = serde_json::to_vec(entry)?;
        line.push(b'\n');
        File::options().append(true).create(true).open(self.made()?.join(JOURNAL))?.write_all(&line)
    }

    /// Starts afresh from `baseline`.
    pub(crate) fn restart(&self, baseline: &Baseline) -> io::Result<()> {
        let state = self.made()?;
        let mut file = NamedTempFile::new_in(state)?;
        file.write_all(&serde_json::to_vec(baseline)?)?;
        file.persist(state.join(BASELINE))?;
        fs::write(state.join(JOURNAL), "")?;
        remove_old_sessions(state.parent().expect("a session's folder is among the others"));
        Ok(())
    }

    fn read(&self, name: &str) -> Vec<u8> {
        self.state.as_ref().and_then(|state| fs::read(state.join(name)).ok()).unwrap_or_default()
    }

    fn made(&self) -> io::Result<&Path> {
        let state = self.state.as_deref().ok_or_else(|| io::Error::other("HOME is not set"))?;
        DirBuilder::new().recursive(true).mode(0o700).create(state)?;
        Ok(state)
    }
}

/// No agent promises to say that a session has ended.
fn remove_old_sessions(sessions: &Path) {
    for session in fs::read_dir(sessions).into_iter().flatten().flatten() {
        let age = session.metadata().and_then(|it| it.modified()).map(|at| at.elapsed());
        if matches!(age, Ok(Ok(age)) if age > KEPT_FOR) {
            fs::remove_dir_all(session.path()).ok();
        }
    }
}
