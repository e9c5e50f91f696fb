//! An agent's payload, as an event.

use std::{
    env,
    path::{Path, PathBuf},
};

use pagegate_gate::with_real_folder;
use serde_json::Value;

use super::{Agent, Moment};

/// One call of the hook.
#[derive(Debug)]
pub struct Event {
    pub(crate) agent: Agent,
    /// The agent's name for the event, which a reply repeats.
    pub(crate) name: &'static str,
    pub(crate) kind: Kind,
    pub(crate) session_id: String,
    /// The folders that the agent is in, as real paths. There is at least one.
    pub(crate) folders: Vec<PathBuf>,
    /// The folder in which the session began, if the agent tells.
    pub(crate) project: Option<PathBuf>,
    pub(crate) transcript: Option<PathBuf>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Begin(Cause),
    /// A tool ended, having written these files.
    Wrote {
        files: Vec<PathBuf>,
        can_answer: bool,
    },
    Stop {
        /// The turn that ends is one that a hook asked for.
        is_repeated: bool,
        background: Background,
    },
}

/// Why the agent starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    NewSession,
    ResumedSession,
    Prompt,
    /// The agent's own program wakes it to go on, as when a background task has ended.
    Notification,
}

/// What is still running when the agent stops.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Background {
    Nothing,
    /// These may never end, as a development server does not.
    Commands,
    /// These write, end, and bring another stop.
    Agents,
}

/// Why standard input is no hook payload.
#[derive(Debug, thiserror::Error)]
pub enum PayloadError {
    #[error("the hook's input is not JSON")]
    Json(#[from] serde_json::Error),
    #[error("the hook's input has no hook_event_name")]
    Unnamed,
}

impl Event {
    /// `None` for an event that is no business of pagegate's. `current_dir` serves a payload that
    /// names no folder.
    pub fn parse(
        agent: Agent,
        payload: &[u8],
        current_dir: &Path,
    ) -> Result<Option<Self>, PayloadError> {
        let payload = String::from_utf8_lossy(payload);
        let payload: Value = serde_json::from_str(payload.trim_start_matches('\u{feff}'))?;
        // Cursor also runs the hooks in Claude Code's settings, with payloads of its own.
        let is_cursors = Agent::Cursor.events().iter().any(|it| payload["hook_event_name"] == it.0);
        let agent = if agent == Agent::Claude && is_cursors { Agent::Cursor } else { agent };
        let name = payload["hook_event_name"]
            .as_str()
            .or_else(|| cursor_event(&payload).filter(|_| agent == Agent::Cursor));
        let name = name.ok_or(PayloadError::Unnamed)?;
        let Some(&(name, moment)) = agent.events().iter().find(|(known, _)| *known == name) else {
            return Ok(None);
        };
        let folders = folders(&payload, current_dir);
        let tool_folder =
            path(&payload["cwd"]).map_or(folders[0].clone(), |it| current_dir.join(it));
        let wrote = |files: Vec<&Path>, can_answer| Kind::Wrote {
            files: files.iter().map(|file| with_real_folder(&tool_folder.join(file))).collect(),
            can_answer,
        };
        let is_repeated = payload["stop_hook_active"] == true
            || payload["loop_count"].as_u64().is_some_and(|count| count > 0);
        let kind = match moment {
            // Compacting the context starts a "session" in the middle of the work.
            Moment::SessionStart if payload["source"] == "compact" => return Ok(None),
            Moment::SessionStart if payload["source"] == "resume" => {
                Kind::Begin(Cause::ResumedSession)
            }
            Moment::SessionStart => Kind::Begin(Cause::NewSession),
            Moment::Prompt
                if payload["source"] == "system" || payload["source"] == "poll_event" =>
            {
                Kind::Begin(Cause::Notification)
            }
            Moment::Prompt => Kind::Begin(Cause::Prompt),
            Moment::AfterEdit => wrote(path(&payload["file_path"]).into_iter().collect(), false),
            Moment::AfterTool { .. } => wrote(written_by_tool(&payload), true),
            // The user broke the work off, or the agent failed: neither is to be restarted.
            Moment::Stop if payload["status"].as_str().is_some_and(|it| it != "completed") => {
                return Ok(None);
            }
            Moment::Stop => Kind::Stop { is_repeated, background: background(&payload) },
        };
        let session_id =
            ["conversation_id", "session_id"].iter().find_map(|it| payload[it].as_str());
        // Claude Code's `cwd` follows `cd`. Another agent may only have inherited the variable.
        let project = env::var_os("CLAUDE_PROJECT_DIR").filter(|_| agent == Agent::Claude);
        Ok(Some(Self {
            agent,
            name,
            kind,
            session_id: session_id.unwrap_or_default().to_owned(),
            folders,
            project: project.and_then(|folder| dunce::canonicalize(folder).ok()),
            transcript: path(&payload["transcript_path"]).map(Path::to_owned),
        }))
    }

    /// The agent's current folder.
    pub(crate) fn folder(&self) -> &Path {
        &self.folders[0]
    }
}

/// Cursor is not known to name the event in every payload, but each has a field of its own.
fn cursor_event(payload: &Value) -> Option<&'static str> {
    let signs = [
        ("loop_count", "stop"),
        ("status", "stop"),
        ("tool_input", "postToolUse"),
        ("file_path", "afterFileEdit"),
    ];
    signs.into_iter().find(|(field, _)| !payload[field].is_null()).map(|(_, event)| event)
}

fn background(payload: &Value) -> Background {
    let tasks = payload["background_tasks"].as_array().into_iter().flatten();
    let kinds = tasks.map(|task| match (task["status"].as_str(), task["type"].as_str()) {
        (Some("completed" | "failed" | "killed" | "stopped"), _) => Background::Nothing,
        (_, Some("subagent" | "workflow")) => Background::Agents,
        _ => Background::Commands,
    });
    kinds.max().unwrap_or(Background::Nothing)
}

fn folders(payload: &Value, current_dir: &Path) -> Vec<PathBuf> {
    let roots = payload["workspace_roots"].as_array().into_iter().flatten();
    let mut folders: Vec<_> = roots.filter_map(path).collect();
    if folders.is_empty() {
        // Where Codex took a patch from a shell command, `cwd` is the folder after any `cd`.
        let folder = path(&payload["workspace_cwd"]).or(path(&payload["cwd"]));
        folders.push(folder.unwrap_or(current_dir));
    }
    let folders = folders.into_iter().map(|folder| current_dir.join(folder));
    folders.map(|folder| dunce::canonicalize(&folder).unwrap_or(folder)).collect()
}

/// The tool's name is tested because settings may have a wider matcher, and a tool that only read
/// a page also names it.
fn written_by_tool(payload: &Value) -> Vec<&Path> {
    let writes = payload["tool_name"].as_str().is_none_or(|tool| {
        let tool = tool.to_ascii_lowercase();
        ["write", "edit", "replace", "patch"].iter().any(|verb| tool.contains(verb))
    });
    let has_failed = !payload["tool_response"]["error"].is_null();
    if !writes || has_failed || payload["tool_target_is_remote"] == true {
        return Vec::new();
    }
    let input = &payload["tool_input"];
    let named = path(&input["file_path"]).or(path(&input["path"]));
    named.into_iter().chain(input["command"].as_str().into_iter().flat_map(patched)).collect()
}

/// The files that a Codex patch adds, updates or moves to. Codex lets a header be indented, except
/// among an update's lines, where a space starts a line of context.
fn patched(patch: &str) -> impl Iterator<Item = &Path> {
    const UPDATE: &str = "*** Update File: ";
    let mut is_in_update = false;
    patch.lines().filter_map(move |line| {
        let line = if is_in_update { line } else { line.trim_start() };
        let headers = ["*** Add File: ", "*** Delete File: ", UPDATE, "*** Move to: "];
        let (header, file) = headers.iter().find_map(|it| Some((*it, line.strip_prefix(it)?)))?;
        is_in_update = headers[2..].contains(&header);
        Some(Path::new(file.trim()))
    })
}

fn path(value: &Value) -> Option<&Path> {
    value.as_str().filter(|text| !text.is_empty()).map(Path::new)
}
