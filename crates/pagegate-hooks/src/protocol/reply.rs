//! A reply, as the JSON that the agent expects with exit code 0.

use serde_json::{Value, json};

use super::{Agent, Event, Kind};

#[derive(Debug)]
pub(crate) enum Reply {
    Silence,
    /// For the model, beside the result of its tool.
    Context(String),
    /// For the model, as the prompt of one more turn.
    AnotherTurn(String),
    /// For the user, when the agent stops.
    Notice(String),
}

impl Reply {
    /// Codex rejects a reply with a key that it does not know, so each has only what it needs.
    pub(crate) fn to_json(&self, event: &Event) -> Option<Value> {
        Some(match (event.agent, self) {
            (Agent::Cursor, _) if event.kind == (Kind::Begin { is_new_session: false }) => {
                json!({ "continue": true })
            }
            (_, Self::Silence) | (Agent::Cursor, Self::Notice(_)) => return None,
            (Agent::Cursor, Self::Context(text)) => json!({ "additional_context": text }),
            (Agent::Cursor, Self::AnotherTurn(text)) => json!({ "followup_message": text }),
            // A block here would replace the tool's result, and the write did happen.
            (_, Self::Context(text)) => json!({
                "hookSpecificOutput": { "hookEventName": event.name, "additionalContext": text }
            }),
            (_, Self::AnotherTurn(text)) => json!({ "decision": "block", "reason": text }),
            (_, Self::Notice(text)) => json!({ "systemMessage": text }),
        })
    }
}
