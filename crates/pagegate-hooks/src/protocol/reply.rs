//! A reply, as the JSON that the agent expects with exit code 0.

use serde_json::{Value, json};

use super::{Agent, Cause, Event, Kind};

/// Cursor drops a longer context whole. It counts as JavaScript does.
const MAX_UTF16_UNITS: usize = 10_000;

#[derive(Debug, Default)]
pub(crate) struct Reply {
    /// After a tool, context beside its result. At a stop, the prompt of one more turn.
    pub(crate) for_model: Option<String>,
    pub(crate) for_user: Option<String>,
}

impl Reply {
    /// Codex rejects a reply with a key that it does not know, so each has only what it needs.
    pub(crate) fn to_json(&self, event: &Event) -> Option<Value> {
        let is_stop = matches!(event.kind, Kind::Stop { .. });
        let mut json = match (event.agent, self.for_model.as_deref().map(first_lines)) {
            (Agent::Cursor, _) if event.kind == Kind::Begin(Cause::Prompt) => {
                json!({ "continue": true })
            }
            (_, None) => json!({}),
            (Agent::Cursor, Some(text)) if is_stop => json!({ "followup_message": text }),
            (Agent::Cursor, Some(text)) => json!({ "additional_context": text }),
            (_, Some(text)) if is_stop => json!({ "decision": "block", "reason": text }),
            // A block here would replace the tool's result, and the write did happen.
            (_, Some(text)) => json!({
                "hookSpecificOutput": { "hookEventName": event.name, "additionalContext": text }
            }),
        };
        // Cursor has no way to tell the user, and logs no output at all as a failure.
        if event.agent == Agent::Cursor {
            return Some(json);
        }
        if let Some(text) = &self.for_user {
            json["systemMessage"] = first_lines(text).into();
        }
        (json != json!({})).then_some(json)
    }
}

/// As many whole lines as fit.
fn first_lines(text: &str) -> &str {
    let mut units = 0;
    let fitting = text.split_inclusive('\n').take_while(|line| {
        units += line.encode_utf16().count();
        units <= MAX_UTF16_UNITS
    });
    text[..fitting.map(str::len).sum()].trim_end()
}
