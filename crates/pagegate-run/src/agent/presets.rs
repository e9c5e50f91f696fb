//! Ready commands for well-known agents.
//!
//! Each lets the agent edit files in the project and leaves its other permission checks on. Each
//! takes the message on standard input or over ACP, so no message can be read as a flag.

use super::Protocol;

pub(super) struct Preset {
    pub(super) name: &'static str,
    pub(super) command: &'static [&'static str],
    pub(super) protocol: Protocol,
    /// It has no permission checks of its own, and writes whichever file the model names.
    pub(super) writes_anywhere: bool,
}

/// Every preset's program takes its model this way.
pub(super) const MODEL_FLAG: &str = "--model";

pub(super) const PRESETS: &[Preset] = &[
    Preset {
        name: "aider",
        // With its input closed aider takes the default answer to each question, which is yes
        // also for running a command and for fetching a URL. So it must not raise those two.
        command: &[
            "aider",
            "--message-file",
            "/dev/stdin",
            "--no-suggest-shell-commands",
            "--no-detect-urls",
            "--no-git",
            "--no-pretty",
            "--no-analytics",
            "--no-check-update",
            "--no-show-release-notes",
            "--no-show-model-warnings",
        ],
        protocol: Protocol::Command,
        writes_anywhere: true,
    },
    Preset {
        name: "claude",
        command: &["claude", "--print", "--permission-mode", "acceptEdits"],
        protocol: Protocol::Command,
        writes_anywhere: false,
    },
    Preset {
        name: "codex",
        command: &["codex", "exec", "--skip-git-repo-check", "--sandbox", "workspace-write"],
        protocol: Protocol::Command,
        writes_anywhere: false,
    },
    Preset {
        name: "gemini",
        command: &["gemini", "--acp"],
        protocol: Protocol::Acp,
        writes_anywhere: false,
    },
    Preset {
        name: "opencode",
        command: &["opencode", "run"],
        protocol: Protocol::Command,
        writes_anywhere: false,
    },
];

pub(super) fn find(name: &str) -> Option<&'static Preset> {
    PRESETS.iter().find(|preset| preset.name == name)
}
