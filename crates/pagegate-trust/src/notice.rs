//! What the user is told of an agent's changes to its gate.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
};

use crate::files::CONFIG_NAME;

const MAX_PAGES_NAMED: usize = 5;

/// What an agent has done to its gate.
#[derive(Debug, Default)]
pub struct Changes {
    pub held: Vec<Held>,
    pub hidden: Vec<Hidden>,
}

/// A config that waits for a person to accept it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Held {
    config: PathBuf,
    was_there: bool,
    /// Why the hold could not be stored.
    failure: Option<String>,
}

/// A page that an ignore file did not cover before the agent's work.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hidden {
    pub page: PathBuf,
    pub(crate) by: PathBuf,
}

impl Changes {
    /// One line for each file, for a user whose current folder is `here`.
    pub fn notices(&self, here: &Path) -> Vec<String> {
        let mut pages: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for Hidden { page, by } in &self.hidden {
            pages.entry(by).or_default().push(name(page, here));
        }
        let hidden = pages.into_iter().map(|(by, mut pages)| {
            let more = pages.split_off(pages.len().min(MAX_PAGES_NAMED)).len();
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            format!(
                "{} changed during an agent's work, and now hides {}{more} from later checks. \
                 Read it, and undo that unless you meant it",
                name(by, here),
                pages.join(", ")
            )
        });
        self.held.iter().map(|it| it.notice(here)).chain(hidden).collect()
    }
}

impl Held {
    pub(crate) fn new(config: PathBuf, was_there: bool) -> Self {
        Self { config, was_there, failure: None }
    }

    pub(crate) fn failing_with(self, error: Option<io::Error>) -> Self {
        Self { failure: error.map(|it| it.to_string()), ..self }
    }

    /// For a user whose current folder is `here`.
    pub fn notice(&self, here: &Path) -> String {
        let file = name(&self.config, here);
        let what = match (self.was_there, self.config.exists()) {
            (false, _) => "was written",
            (true, true) => "changed",
            (true, false) => "was deleted",
        };
        let sequel = match &self.failure {
            None => format!(
                "That has no effect until a person accepts it with `{}`",
                self.command(here)
            ),
            Some(error) => format!("Read it now: it cannot be held back ({error})"),
        };
        format!("{file} {what} during an agent's work. {sequel}")
    }

    fn command(&self, here: &Path) -> String {
        match name(&self.config, here) {
            file if file == CONFIG_NAME => "pagegate trust".to_owned(),
            file => {
                let file = if file.starts_with('-') { format!("./{file}") } else { file };
                format!("pagegate trust {}", shlex::try_quote(&file).unwrap_or_default())
            }
        }
    }
}

fn name(path: &Path, here: &Path) -> String {
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}
