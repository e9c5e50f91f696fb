//! The shell command that an agent's settings hold.

use std::path::{Path, PathBuf};

use super::InstallError;
use crate::Agent;

/// Gemini takes every exit code above 1 as a refusal, so a program that was moved or removed
/// would refuse each of the user's prompts.
const GEMINI_GUARD: &str = " || exit 1";

/// `pagegate hook AGENT`, with its options.
#[derive(Debug, Clone)]
pub struct HookCommand {
    pub agent: Agent,
    /// pagegate's path, or a name to find on `PATH`.
    pub program: PathBuf,
    /// Each flag, and its value.
    pub options: Vec<(&'static str, PathBuf)>,
}

impl HookCommand {
    pub(super) fn to_shell(&self) -> Result<String, InstallError> {
        let mut line = format!("{} hook {}", quoted(&self.program)?, self.agent);
        for (flag, file) in &self.options {
            line += &format!(" {flag} {}", quoted(file)?);
        }
        Ok(if self.agent == Agent::Gemini { line + GEMINI_GUARD } else { line })
    }

    /// Whether `line` is this command, from any path and with any options. A line that does more
    /// is the user's own.
    pub(super) fn is_form_of(&self, line: &str) -> bool {
        let words = shlex::split(line.trim_end_matches(GEMINI_GUARD)).unwrap_or_default();
        let [program, hook, agent, options @ ..] = words.as_slice() else { return false };
        let name = Path::new(program).file_name();
        (name == Some("pagegate".as_ref()) || name == self.program.file_name())
            && hook == "hook"
            && *agent == self.agent.to_string()
            && options.chunks(2).all(|pair| matches!(pair, [flag, _] if flag.starts_with("--")))
    }
}

fn quoted(path: &Path) -> Result<String, InstallError> {
    let quoted = path.to_str().and_then(|text| shlex::try_quote(text).ok());
    quoted.map(String::from).ok_or_else(|| InstallError::UnusablePath(path.to_owned()))
}
