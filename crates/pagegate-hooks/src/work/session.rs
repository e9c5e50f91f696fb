//! What one call of the hook leaves for the next. It lives in the user's cache folder, never in
//! the project, and losing it costs only precision.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use pagegate_contract::CaseId;
use pagegate_trust::{make_private_folder, write_private};
use serde::{Deserialize, Serialize};

use super::{Baseline, digest, places};
use crate::Event;

/// The last part is the format's version: a build that writes another uses another folder.
const SESSIONS: &str = "pagegate/hooks/1";
const BASELINE: &str = "baseline.json";
const JOURNAL: &str = "journal.jsonl";
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);

pub(crate) struct Session {
    /// Tells it from every other session.
    pub(crate) name: String,
    /// The folders that the agent has worked in, the one in which the session began first.
    pub(crate) folders: Vec<PathBuf>,
    /// The last of them, if the journal does not have it yet.
    pub(crate) entered: Option<PathBuf>,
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
    /// This state of a page has a record. Its later ones in this turn are of the same case.
    Recorded {
        page: PathBuf,
        hash: String,
        case_id: CaseId,
    },
    /// For the agent, at the next event that can be answered.
    Pending(String),
    Delivered,
    AskedForTurn,
    /// The agent was let stop while its commands ran on.
    LetGo,
    /// It was seen in a further folder.
    Entered(PathBuf),
}

impl Session {
    pub(crate) fn of(event: &Event) -> Self {
        let sessions = dirs::cache_dir().map(|cache| cache.join(SESSIONS));
        let name_of = |it: &Path| format!("{:016x}", digest((event.agent, &event.session_id, it)));
        let state_of = |folder: &Path| Some(sessions.as_ref()?.join(name_of(folder)));
        // The agent may have changed into a subfolder since the session began.
        let has_state = |folder: &&Path| state_of(folder).is_some_and(|state| state.exists());
        let first = event.project.as_deref().or_else(|| event.folder().ancestors().find(has_state));
        let first = first.unwrap_or(event.folder());
        let others = event.folders[1..].iter().filter(|folder| !folder.starts_with(first));
        let folders = [first.to_owned()].into_iter().chain(others.cloned()).collect();
        let mut session =
            Self { name: name_of(first), folders, entered: None, state: state_of(first) };
        for entry in session.journal() {
            if let Entry::Entered(folder) = entry {
                session.folders.push(folder);
            }
        }
        session.entered = places::beyond(&session.folders, event.folder());
        session.folders.extend(session.entered.clone());
        session
    }

    /// The folder from which to judge `page`.
    pub(crate) fn folder_of(&self, page: &Path) -> &Path {
        self.folders.iter().find(|it| page.starts_with(it)).unwrap_or(&self.folders[0])
    }

    /// For a file in a git worktree, the same file in the project's own checkout.
    pub(crate) fn twin(&self, file: &Path) -> Option<PathBuf> {
        places::twin(file, &self.folders[0])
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
        write_private(&state.join(BASELINE), &serde_json::to_vec(baseline)?)?;
        fs::write(state.join(JOURNAL), "")?;
        remove_old_sessions(state.parent().expect("a session's folder is among the others"));
        Ok(())
    }

    fn read(&self, name: &str) -> Vec<u8> {
        self.state.as_ref().and_then(|state| fs::read(state.join(name)).ok()).unwrap_or_default()
    }

    fn made(&self) -> io::Result<&Path> {
        let state = self.state.as_deref().ok_or_else(|| io::Error::other("HOME is not set"))?;
        make_private_folder(state)?;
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
