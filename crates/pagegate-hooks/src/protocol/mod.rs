//! What differs between the agents. Claude Code, Codex and Gemini share one shape of payload,
//! reply and settings; Cursor has its own.

mod event;
mod reply;

use std::{env, path::PathBuf};

pub(crate) use event::{Background, Cause, Kind};
pub use event::{Event, PayloadError};
pub(crate) use reply::Reply;

/// A coding agent whose hooks pagegate answers.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Agent {
    Claude,
    Codex,
    Gemini,
    Cursor,
}

/// The points in an agent's work at which pagegate is called.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Moment {
    SessionStart,
    Prompt,
    /// After a tool, among those that the matcher names.
    AfterTool {
        matcher: Option<&'static str>,
    },
    /// After an edit, with no way to answer the agent.
    AfterEdit,
    Stop,
}

impl Agent {
    /// Every agent's name, as `FromStr` takes it.
    pub fn names() -> &'static [&'static str] {
        <Self as strum::VariantNames>::VARIANTS
    }

    /// The agent's name for each moment.
    pub(crate) fn events(self) -> &'static [(&'static str, Moment)] {
        use Moment::{AfterEdit, AfterTool, Prompt, SessionStart, Stop};
        match self {
            Self::Claude => &[
                ("SessionStart", SessionStart),
                ("UserPromptSubmit", Prompt),
                ("PostToolUse", AfterTool { matcher: Some("Write|Edit|MultiEdit") }),
                ("Stop", Stop),
            ],
            Self::Codex => &[
                ("SessionStart", SessionStart),
                ("UserPromptSubmit", Prompt),
                ("PostToolUse", AfterTool { matcher: Some("apply_patch") }),
                ("Stop", Stop),
            ],
            Self::Gemini => &[
                ("SessionStart", SessionStart),
                ("BeforeAgent", Prompt),
                ("AfterTool", AfterTool { matcher: Some("write_file|replace") }),
                ("AfterAgent", Stop),
            ],
            Self::Cursor => &[
                ("sessionStart", SessionStart),
                ("beforeSubmitPrompt", Prompt),
                ("afterFileEdit", AfterEdit),
                ("postToolUse", AfterTool { matcher: None }),
                ("stop", Stop),
            ],
        }
    }

    /// What to print when there is nothing to say. Cursor logs no output at all as a failure.
    pub fn silence(self) -> Option<&'static str> {
        (self == Self::Cursor).then_some("{}")
    }

    /// What else it takes for the agent to run hooks that are installed.
    pub fn condition(self) -> Option<&'static str> {
        match self {
            Self::Codex => Some("Codex runs them once you have trusted them with /hooks."),
            Self::Gemini => Some(
                "Gemini runs no hooks in a folder that you have not trusted, not even global ones. \
                 Trust it with /permissions.",
            ),
            Self::Claude | Self::Cursor => None,
        }
    }

    /// The settings file that holds a project's hooks, from the project's folder.
    pub fn project_settings(self) -> PathBuf {
        [&format!(".{self}"), self.settings_name()].iter().collect()
    }

    /// The settings file that holds the user's hooks for every project.
    pub fn user_settings(self) -> Option<PathBuf> {
        let folder = |name| env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
        let moved = match self {
            Self::Claude => folder("CLAUDE_CONFIG_DIR").map(|it| it.join(self.settings_name())),
            Self::Codex => folder("CODEX_HOME").map(|it| it.join(self.settings_name())),
            Self::Gemini => folder("GEMINI_CLI_HOME").map(|it| it.join(self.project_settings())),
            Self::Cursor => None,
        };
        moved.or_else(|| Some(env::home_dir()?.join(self.project_settings())))
    }

    fn settings_name(self) -> &'static str {
        match self {
            Self::Claude | Self::Gemini => "settings.json",
            Self::Codex | Self::Cursor => "hooks.json",
        }
    }
}
