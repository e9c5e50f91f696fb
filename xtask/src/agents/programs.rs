//! The agent programs, and the settings that point each at the scripted model and silence its own
//! traffic. None of them gets a `command`: the presets are what is tested.

use std::{
    env,
    ffi::OsString,
    path::{Path, PathBuf},
};

use anyhow::Result;
use serde_json::json;
use toml::toml;
use xshell::Shell;

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub(super) enum Program {
    Codex,
    Gemini,
    Opencode,
    Claude,
    Aider,
}

impl Program {
    pub(super) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub(super) fn package(self) -> Option<&'static str> {
        match self {
            Self::Codex => Some("@openai/codex@0.177.4"),
            Self::Gemini => Some("@google/gemini-cli@0.72.0"),
            Self::Opencode => Some("opencode-ai@1.19.5"),
            Self::Claude => Some("@anthropic-ai/claude-code@2.1.358"),
            Self::Aider => None,
        }
    }

    /// Writes the program's own settings into `home`, and gives its table for `pagegate.toml`.
    pub(super) fn set_up(self, shell: &Shell, home: &Path, url: &str) -> Result<toml::Table> {
        shell.create_dir(home)?;
        let versioned = format!("{url}/v1");
        let (model, env) = match self {
            Self::Codex => {
                let config = toml! {
                    model_provider = "scripted"
                    check_for_update_on_startup = false
                    analytics.enabled = false
                    feedback.enabled = false
                    [model_providers.scripted]
                    name = "scripted"
                    base_url = versioned
                    wire_api = "responses"
                };
                shell.write_file(home.join(".codex/config.toml"), config.to_string())?;
                ("gpt-5.5", toml::Table::new())
            }
            Self::Gemini => {
                let settings = json!({
                    "general": {"enableAutoUpdate": false},
                    "privacy": {"usageStatisticsEnabled": false},
                    "security": {"auth": {"selectedType": "gemini-api-key"}},
                });
                shell.write_file(home.join(".gemini/settings.json"), settings.to_string())?;
                let env = toml! {
                    GEMINI_API_KEY = "none"
                    GOOGLE_GEMINI_BASE_URL = url
                };
                ("gemini-2.5-flash", env)
            }
            Self::Opencode => {
                let config = json!({
                    "autoupdate": false,
                    "share": "disabled",
                    "provider": {"scripted": {
                        "npm": "@ai-sdk/openai-compatible",
                        "options": {"baseURL": versioned},
                        "models": {"model": {}},
                    }},
                });
                shell
                    .write_file(home.join(".config/opencode/opencode.json"), config.to_string())?;
                ("scripted/model", toml! { OPENCODE_DISABLE_MODELS_FETCH = "1" })
            }
            Self::Claude => {
                let env = toml! {
                    ANTHROPIC_API_KEY = "none"
                    ANTHROPIC_BASE_URL = url
                    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC = "1"
                };
                ("sonnet", env)
            }
            Self::Aider => {
                // It would download a price list to look up a model that it does not know.
                let known =
                    json!({"openai/scripted": {"litellm_provider": "openai", "mode": "chat"}});
                shell.write_file(home.join(".aider.model.metadata.json"), known.to_string())?;
                let env = toml! {
                    OPENAI_API_KEY = "none"
                    OPENAI_API_BASE = versioned
                    LITELLM_LOCAL_MODEL_COST_MAP = "True"
                };
                ("openai/scripted", env)
            }
        };
        Ok(toml! {
            model = model
            timeout = "5m"
            env = env
        })
    }
}

/// The installed programs, then the caller's search path. Two of the packages would link their
/// native program from an install script; those are not run, so it is taken where npm put it.
pub(super) fn search_path(dir: &Path) -> Result<OsString> {
    let processor = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
    let installed = [
        format!("opencode-linux-{processor}/bin"),
        format!("@anthropic-ai/claude-code-linux-{processor}"),
        ".bin".to_owned(),
    ];
    let installed: [PathBuf; 3] = installed.map(|folder| dir.join("node_modules").join(folder));
    let inherited = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(installed.into_iter().chain(env::split_paths(&inherited)))?)
}
