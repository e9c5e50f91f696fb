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
        let program = quoted(&self.program)?;
        if cfg!(windows) && program.starts_with('"') {
            // To PowerShell that would be a string, and no command.
            return Err(InstallError::UnusablePath(self.program.clone()));
        }
        let mut line = format!("{program} hook {}", self.agent);
        for (flag, file) in &self.options {
            line += &format!(" {flag} {}", quoted(file)?);
        }
        // Windows PowerShell has no `||`, and no such exit code either.
        Ok(if self.agent == Agent::Gemini && cfg!(unix) { line + GEMINI_GUARD } else { line })
    }

    /// Whether `line` is this command, from any path and with any options. A line that does more
    /// is the user's own.
    pub(super) fn is_form_of(&self, line: &str) -> bool {
        let words = shlex::split(line.trim_end_matches(GEMINI_GUARD)).unwrap_or_default();
        let [program, hook, agent, options @ ..] = words.as_slice() else { return false };
        let name = Path::new(program).file_stem();
        (name == Some("pagegate".as_ref()) || name == self.program.file_stem())
            && hook == "hook"
            && *agent == self.agent.to_string()
            && options.chunks(2).all(|pair| matches!(pair, [flag, _] if flag.starts_with("--")))
    }
}

fn quoted(path: &Path) -> Result<String, InstallError> {
    let quote = |text| match cfg!(windows) {
        true => quoted_for_windows(text),
        false => shlex::try_quote(text).ok().map(String::from),
    };
    path.to_str().and_then(quote).ok_or_else(|| InstallError::UnusablePath(path.to_owned()))
}

/// Agents there use bash, PowerShell or cmd, so this keeps to what all three read alike.
fn quoted_for_windows(path: &str) -> Option<String> {
    let path = path.replace('\\', "/");
    let has_only = |marks: &str| path.chars().all(|it| it.is_alphanumeric() || marks.contains(it));
    match has_only("/:._-") {
        true => Some(path),
        false => has_only("/:._- '()+,=@~").then(|| format!("\"{path}\"")),
    }
}

#[test]
fn a_windows_path_is_one_word_in_every_shell_or_is_refused() {
    assert_eq!(quoted_for_windows(r"C:\bin\pagegate.exe").unwrap(), "C:/bin/pagegate.exe");
    assert_eq!(quoted_for_windows(r"C:\My Work\a.jsonl").unwrap(), r#""C:/My Work/a.jsonl""#);
    for path in [r"C:\$a", r"C:\%a%", r"C:\a`b"] {
        assert_eq!(quoted_for_windows(path), None);
    }
}
