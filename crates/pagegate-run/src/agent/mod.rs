//! Agents: from the config file's `[agents.NAME]` tables to a command that can be started.

mod presets;

use std::{borrow::Cow, collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};

use pagegate_contract::TimeSpan;

const DEFAULT_TIMEOUT: TimeSpan = TimeSpan::seconds(30 * 60);

/// Coding agents run a message that starts with one of these as a command, or in a shell.
const COMMAND_MARKS: [char; 3] = ['/', '!', '$'];
const LEAD_IN: &str = "The user's message:\n\n";

/// The agents that Runs may use: the presets, and the config file's, which take precedence.
#[derive(Debug, Clone)]
pub struct Agents {
    by_name: BTreeMap<String, Agent>,
    default: Option<String>,
}

/// A program that can be started, with nothing left to look up.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Agent {
    pub(crate) program: String,
    pub(crate) args: Vec<String>,
    pub(crate) env: BTreeMap<String, String>,
    pub(crate) protocol: Protocol,
    pub(crate) permissions: Permissions,
    /// Whether it is one of the programs that take some messages for commands.
    reads_commands: bool,
    /// Whether the system must keep its writes inside the project.
    pub(crate) is_confined: bool,
    /// The model to select in an ACP session, if the command line does not carry it.
    pub(crate) session_model: Option<String>,
    pub timeout: TimeSpan,
}

/// One `[agents.NAME]` table.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AgentSettings {
    pub command: Option<Vec<String>>,
    /// Stands in for `command`. With neither, the table's own name is taken for a preset's.
    pub preset: Option<String>,
    /// Further arguments, after the command's or the preset's.
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub timeout: Option<TimeSpan>,
    pub protocol: Option<Protocol>,
    pub model: Option<String>,
    pub permissions: Permissions,
    /// Starts a preset without the confinement that it would get.
    pub allow_writes_outside_project: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// The agent gets the message, works, and exits.
    Command,
    /// The Agent Client Protocol, on standard input and output.
    Acp,
}

/// Which of an ACP agent's permission requests are granted, as there is nobody to ask.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Permissions {
    None,
    /// Reading and editing the project's ordinary files.
    #[default]
    Edits,
    All,
}

#[derive(Debug, thiserror::Error)]
pub enum AgentError {
    #[error("there is no agent named {name:?}; the agents are {known}")]
    Unknown { name: String, known: String },
    #[error("no agent is named, and the config file has no default_agent; the agents are {known}")]
    NoDefault { known: String },
    #[error("agents.{name}: {problem}")]
    Invalid { name: String, problem: String },
}

impl Agents {
    /// Resolves the config file's tables. `folder` is that file's.
    pub fn new(
        tables: &BTreeMap<String, AgentSettings>,
        default: Option<&str>,
        folder: &Path,
    ) -> Result<Self, AgentError> {
        let untouched = AgentSettings::default();
        let presets = presets::PRESETS.iter().map(|preset| (preset.name, &untouched));
        let by_name = presets
            .chain(tables.iter().map(|(name, table)| (name.as_str(), table)))
            .map(|(name, table)| Ok((name.to_owned(), Agent::new(name, table, folder)?)))
            .collect::<Result<_, _>>()?;
        let only_table = tables.keys().next().filter(|_| tables.len() == 1);
        let agents = Self { by_name, default: default.map(str::to_owned).or(only_table.cloned()) };
        if default.is_some() {
            agents.find(default)?;
        }
        Ok(agents)
    }

    /// The agent of this name, or else the default one, with its name.
    pub fn find(&self, name: Option<&str>) -> Result<(&str, &Agent), AgentError> {
        let known = || self.by_name.keys().cloned().collect::<Vec<_>>().join(", ");
        let name = name
            .or(self.default.as_deref())
            .ok_or_else(|| AgentError::NoDefault { known: known() })?;
        self.by_name
            .get_key_value(name)
            .map(|(name, agent)| (name.as_str(), agent))
            .ok_or_else(|| AgentError::Unknown { name: name.to_owned(), known: known() })
    }
}

impl Agent {
    /// Resolves one table. A program given as a relative path is looked for from `folder`, never
    /// from the project, where agents write.
    pub fn new(name: &str, table: &AgentSettings, folder: &Path) -> Result<Self, AgentError> {
        let invalid = |problem: &str| AgentError::Invalid {
            name: name.to_owned(),
            problem: problem.to_owned(),
        };
        let (mut protocol, mut writes_anywhere) = (Protocol::Command, false);
        let mut words = match (&table.command, &table.preset) {
            (Some(_), Some(_)) => return Err(invalid("give either command or preset, not both")),
            (Some(command), None) => command.clone(),
            (None, preset) => {
                let preset = presets::find(preset.as_deref().unwrap_or(name)).ok_or_else(|| {
                    let names: Vec<_> = presets::PRESETS.iter().map(|preset| preset.name).collect();
                    invalid(&format!("it needs a command, or a preset from {}", names.join(", ")))
                })?;
                (protocol, writes_anywhere) = (preset.protocol, preset.writes_anywhere);
                let model = table.model.as_ref().map(|_| [presets::MODEL_FLAG, "{model}"]);
                let words = preset.command.iter().copied().chain(model.into_iter().flatten());
                words.map(str::to_owned).collect()
            }
        };
        if words.first().is_none_or(String::is_empty) {
            return Err(invalid("its command names no program"));
        }
        words.extend(table.args.iter().cloned());
        let protocol = table.protocol.unwrap_or(protocol);
        if protocol == Protocol::Acp && words.iter().any(|word| word == "{prompt}") {
            return Err(invalid("an ACP agent gets the message in its session, not as {prompt}"));
        }

        let mut session_model = table.model.clone();
        for word in words.iter_mut().filter(|word| *word == "{model}") {
            *word = table.model.clone().ok_or_else(|| invalid("{model} needs a model"))?;
            session_model = None;
        }
        let mut env = table.env.clone();
        env.extend(table.model.clone().map(|model| ("PAGEGATE_MODEL".to_owned(), model)));

        let mut program = words.remove(0);
        if program.contains('/') {
            program = folder.join(program).to_string_lossy().into_owned();
        }
        let name = Path::new(&program).file_name().unwrap_or_default().to_string_lossy();
        Ok(Self {
            reads_commands: protocol == Protocol::Acp || presets::find(&name).is_some(),
            is_confined: writes_anywhere && !table.allow_writes_outside_project,
            program,
            args: words,
            env,
            protocol,
            permissions: table.permissions,
            session_model,
            timeout: table.timeout.unwrap_or(DEFAULT_TIMEOUT),
        })
    }

    /// `message` in a form that this agent passes to its model as text.
    pub(crate) fn as_text<'a>(&self, message: &'a str) -> Cow<'a, str> {
        let start = message.trim_start_matches(|it: char| it.is_whitespace() || it == '\u{feff}');
        match self.reads_commands && start.starts_with(COMMAND_MARKS) {
            true => format!("{LEAD_IN}{message}").into(),
            false => message.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resolve(name: &str, table: serde_json::Value) -> Result<Agent, String> {
        let table = serde_json::from_value(table).unwrap();
        Agent::new(name, &table, Path::new("/etc/gate")).map_err(|error| error.to_string())
    }

    #[test]
    fn no_preset_switches_off_permission_checks_or_takes_the_message_as_an_argument() {
        let forbidden = ["danger", "bypass", "yolo", "--yes", "--auto", "trust", "{prompt}"];
        for word in presets::PRESETS.iter().flat_map(|preset| preset.command) {
            assert!(!forbidden.iter().any(|part| word.contains(part)), "{word}");
        }
    }

    #[test]
    fn a_table_adds_to_a_preset() {
        let table = serde_json::json!({"model": "m", "args": ["--pure"]});
        let agent = resolve("opencode", table).unwrap();
        assert_eq!(agent.args, ["run", "--model", "m", "--pure"]);
        assert_eq!(agent.session_model, None);
    }

    #[test]
    fn a_relative_program_is_found_from_the_config_file() {
        let program = |word| resolve("a", serde_json::json!({"command": [word]})).unwrap().program;
        assert_eq!(program("bin/agent"), "/etc/gate/bin/agent");
        assert_eq!(program("/bin/agent"), "/bin/agent");
        assert_eq!(program("agent"), "agent");
    }

    #[test]
    fn a_table_that_cannot_work_is_named() {
        for (table, problem) in [
            (serde_json::json!({}), "needs a command"),
            (serde_json::json!({"command": []}), "names no program"),
            (serde_json::json!({"command": ["a"], "preset": "codex"}), "not both"),
            (serde_json::json!({"command": ["a", "{model}"]}), "needs a model"),
            (serde_json::json!({"command": ["a", "{prompt}"], "protocol": "acp"}), "session"),
        ] {
            let error = resolve("mine", table).unwrap_err();
            assert!(error.starts_with("agents.mine: ") && error.contains(problem), "{error}");
        }
    }
}
