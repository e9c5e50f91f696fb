//! What happened while a page was loaded, in order, and before any of it is judged.

use std::collections::HashMap;
use std::time::Instant;

use pagegate_contract::TimeSpan;
use serde::Deserialize;
use serde_json::Value;

use super::pulse::Pulse;

/// Of each kind. A page that fails in each frame repeats itself.
const MOST_EVENTS: usize = 100;
const LONGEST_TEXT: usize = 400;
const MOST_CALLS: usize = 32;
const MOST_SCRIPT_BYTES: usize = 32 << 20;

#[derive(Debug, Default)]
pub(crate) struct Log {
    pub(crate) events: Vec<Event>,
    /// What Chromium itself complained of, such as why it would not run a script.
    pub(crate) complaints: Vec<String>,
    /// By id.
    pub(crate) scripts: HashMap<String, Script>,
    script_bytes: usize,
    pub(crate) screenshot: Option<Vec<u8>>,
    pub(crate) left_browser_sound: bool,
    pub(super) pulse: Pulse,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Script {
    pub(crate) url: String,
    /// Where it starts in a page, as a call's place is counted.
    pub(crate) start_line: u32,
    pub(crate) start_column: u32,
    /// In UTF-16 units.
    pub(crate) length: usize,
    /// A compiler in the page puts the whole map here.
    #[serde(rename = "sourceMapURL")]
    pub(crate) source_map: String,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Event {
    pub(crate) kind: Kind,
    /// The innermost first.
    pub(crate) calls: Vec<Call>,
}

/// Those that are not skipped are the watcher's signals.
#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(tag = "is", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Kind {
    #[serde(skip)]
    Thrown {
        text: String,
        is_rejection: bool,
        id: (String, u64),
    },
    #[serde(skip)]
    Logged(String),
    /// A tag or a worker did not get its script. An inline module has the empty address.
    ScriptFailed {
        address: String,
        is_module: bool,
        is_handled: bool,
    },
    /// The page's own content security policy forbids the inline script at this line, from 1.
    ScriptForbidden {
        url: String,
        line: u32,
    },
    /// `stage` is a type of shader, or linking. `line` is the text of the line that `log` is about.
    ShaderFailed {
        stage: u32,
        log: String,
        line: String,
    },
    /// A later try at a stage that had failed.
    ShaderPassed {
        stage: u32,
    },
    FailedShaderUsed,
    /// It reads back an image that it has drawn.
    ReadsPixels,
    /// It has broken the watcher, or left in a way that could not be stopped.
    #[serde(skip)]
    Unwatched,
    /// It shows one dialog after another.
    #[serde(skip)]
    KeepsAsking,
    /// The page wants something that its users would have.
    Lacks {
        what: String,
    },
    /// It makes a request that stops its code until the answer comes.
    Waits,
    /// It goes on to another page.
    Leaves,
    /// It draws with WebGL, which was skipped.
    Draws,
    /// Its code has made room for other work.
    Alive,
    /// This time has run out, and it has long made no such room.
    #[serde(skip)]
    Hung(TimeSpan),
    /// This time has run out while it was still getting on.
    #[serde(skip)]
    Slow(TimeSpan),
    #[serde(skip)]
    Crashed(String),
    #[serde(skip)]
    Blank,
}

/// One frame of a stack. Lines and columns count from 0.
#[derive(Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Call {
    pub(crate) function_name: String,
    pub(crate) script_id: String,
    pub(crate) url: String,
    pub(crate) line_number: u32,
    pub(crate) column_number: u32,
}

impl Log {
    pub(super) fn add(&mut self, kind: Kind, calls: Vec<Call>) {
        let is_alike =
            |it: &&Event| std::mem::discriminant(&it.kind) == std::mem::discriminant(&kind);
        let is_repeated = |it: &Event| match (&it.kind, &kind) {
            (Kind::Logged(old), Kind::Logged(new))
            | (
                Kind::Thrown { text: old, is_rejection: false, .. },
                Kind::Thrown { text: new, .. },
            ) => old == new && it.calls == calls,
            _ => false,
        };
        if self.events.iter().filter(is_alike).count() < MOST_EVENTS
            && !self.events.iter().any(is_repeated)
        {
            self.events.push(Event { kind, calls });
        }
    }

    /// Takes `Runtime.exceptionThrown`.
    pub(super) fn add_exception(&mut self, session: &str, details: &Value) {
        let heading = details["text"].as_str().unwrap_or_default();
        let text = match &details["exception"] {
            Value::Null => shortened(
                heading.trim_start_matches("Uncaught ").trim_start_matches("(in promise) "),
            ),
            thrown => describe(thrown),
        };
        let is_rejection = heading.contains("(in promise)");
        let mut calls = calls_of(&details["stackTrace"]);
        // A script that does not compile has a place, and no calls. So has JSON, but not in the page.
        if calls.is_empty() && !is_about_json(&text) {
            calls.extend(
                Call::deserialize(details)
                    .ok()
                    .filter(|it| it.line_number + it.column_number > 0 || !is_rejection),
            );
        }
        let id = (session.to_owned(), details["exceptionId"].as_u64().unwrap_or_default());
        self.add(Kind::Thrown { text, is_rejection, id }, calls);
    }

    /// Takes `Runtime.exceptionRevoked`: a rejection got its handler late.
    pub(super) fn revoke_exception(&mut self, session: &str, params: &Value) {
        let revoked = (session.to_owned(), params["exceptionId"].as_u64().unwrap_or_default());
        self.events.retain(|it| !matches!(&it.kind, Kind::Thrown { id, .. } if *id == revoked));
    }

    /// Takes `Runtime.consoleAPICalled`. The watcher's signals start with `key`.
    pub(super) fn add_console(&mut self, params: &Value, key: &str) {
        let arguments = params["args"].as_array().map_or(&[][..], Vec::as_slice);
        let kind = match (params["type"].as_str(), arguments) {
            (Some("debug"), [first, signal]) if first["value"] == key => {
                signal["value"].as_str().and_then(|it| serde_json::from_str(it).ok())
            }
            (Some("error" | "assert"), _) => {
                let texts: Vec<_> = arguments.iter().take(8).map(describe).collect();
                Some(Kind::Logged(shortened(&texts.join(" "))))
            }
            _ => None,
        };
        match kind {
            Some(Kind::Alive) => self.pulse.beat(Instant::now()),
            Some(kind) => self.add(kind, calls_of(&params["stackTrace"])),
            None => {}
        }
    }

    /// Takes `Debugger.scriptParsed`.
    pub(super) fn add_script(&mut self, params: &Value) {
        let script = Script::deserialize(params).unwrap_or_default();
        self.script_bytes += size_of::<Script>() + script.url.len() + script.source_map.len();
        if let Some(id) =
            params["scriptId"].as_str().filter(|_| self.script_bytes < MOST_SCRIPT_BYTES)
        {
            self.scripts.insert(id.to_owned(), script);
        }
    }

    /// Takes `Log.entryAdded`.
    pub(super) fn add_complaint(&mut self, entry: &Value) {
        let Some(text) = entry["text"].as_str().filter(|_| entry["level"] == "error") else {
            return;
        };
        if text.starts_with("WebSocket connection") {
            self.add(Kind::Lacks { what: "a WebSocket".to_owned() }, Vec::new());
        } else if entry["source"] != "network" && self.complaints.len() < MOST_EVENTS {
            self.complaints.push(shortened(text));
        }
    }

    pub(crate) fn has(&self, kind: &Kind) -> bool {
        self.events.iter().any(|it| it.kind == *kind)
    }
}

pub(crate) fn is_about_json(error: &str) -> bool {
    error.starts_with("SyntaxError") && error.contains("JSON")
}

fn calls_of(stack: &Value) -> Vec<Call> {
    let frames = stack["callFrames"].as_array().into_iter().flatten();
    frames.take(MOST_CALLS).filter_map(|it| Call::deserialize(it).ok()).collect()
}

/// A value of the page as its console shows it, without an error's stack.
fn describe(object: &Value) -> String {
    let properties =
        object["preview"]["properties"].as_array().filter(|_| object["className"] == "Object");
    let text = match (object["description"].as_str(), &object["value"], properties) {
        (_, _, Some(properties)) => {
            let text = |it: &Value| it.as_str().unwrap_or_default().to_owned();
            let fields = properties.iter().map(|it| text(&it["name"]) + ": " + &text(&it["value"]));
            &format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
        }
        (Some(description), ..) => description.split("\n    at ").next().unwrap_or_default(),
        (None, Value::String(text), _) => text,
        (None, Value::Null, _) if object["type"] == "undefined" => "undefined",
        (None, value, _) => &value.to_string(),
    };
    shortened(text)
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(LONGEST_TEXT) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
