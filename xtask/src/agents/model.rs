//! A model on loopback with a short script: write `index.html`, write it again on a cue, and say
//! "Done." It speaks just enough of four streaming APIs for that.

use std::{
    fs, io,
    path::PathBuf,
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicU32, Ordering},
    },
    thread,
};

use anyhow::{Result, anyhow};
use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

pub(super) struct Model {
    pub(super) url: String,
    script: Arc<Mutex<Script>>,
}

#[derive(Default)]
struct Script {
    page: &'static str,
    /// The cue, and the page to write once it is heard.
    correction: Option<(&'static str, &'static str)>,
    /// What aider is told to write, in the place of `index.html`.
    file: Option<&'static str>,
    /// A file that appears once the agent is at work, as if its shell had written it.
    meanwhile: Option<(PathBuf, &'static str)>,
    /// The body of every request.
    heard: String,
}

impl Model {
    pub(super) fn start() -> Result<Self> {
        let server = Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?;
        let model =
            Self { url: format!("http://{}", server.server_addr()), script: Arc::default() };
        let script = model.script.clone();
        thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let body = io::read_to_string(request.as_reader()).unwrap_or_default();
                let mut script = lock(&script);
                script.heard += &body;
                if let Some((file, text)) = script.meanwhile.take() {
                    fs::write(file, text).expect("the project is writable");
                }
                let events = answer(request.url(), &body, &mut script);
                let status = if events.is_empty() { 404 } else { 200 };
                let stream =
                    Header::from_bytes("Content-Type", "text/event-stream").expect("ASCII");
                let response = Response::from_string(events.iter().map(frame).collect::<String>());
                let _ = request.respond(response.with_status_code(status).with_header(stream));
            }
        });
        Ok(model)
    }

    pub(super) fn will_write(&self, page: &'static str) {
        *lock(&self.script) = Script { page, ..Script::default() };
    }

    pub(super) fn will_correct(&self, cue: &'static str, page: &'static str) {
        lock(&self.script).correction = Some((cue, page));
    }

    pub(super) fn will_name(&self, file: &'static str) {
        lock(&self.script).file = Some(file);
    }

    pub(super) fn will_also_write(&self, file: PathBuf, text: &'static str) {
        lock(&self.script).meanwhile = Some((file, text));
    }

    pub(super) fn has_heard(&self, text: &str) -> bool {
        lock(&self.script).heard.contains(text)
    }
}

fn lock(script: &Mutex<Script>) -> MutexGuard<'_, Script> {
    script.lock().expect("nothing panics under this lock")
}

/// Agents merge messages, and tool calls, that have the same id.
fn fresh_id() -> String {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    format!("id_{}", COUNT.fetch_add(1, Ordering::Relaxed))
}

fn frame(event: &Value) -> String {
    let name = event["type"].as_str().map(|name| format!("event: {name}\n"));
    format!("{}data: {event}\n\n", name.unwrap_or_default())
}

/// A request must offer the tool that writes. The page is written if it holds no tool's result yet,
/// and the correction if it is the first with the cue.
fn answer(url: &str, request: &str, script: &mut Script) -> Vec<Value> {
    let (page, file) = (script.page, script.file.unwrap_or("index.html"));
    let mut page_if = |tool: &str, result: &str| {
        let names = |name: &str| request.contains(&format!("\"{name}\""));
        let correction =
            script.correction.take_if(|(cue, _)| names(tool) && request.contains(*cue));
        correction.map(|(_, page)| page).or((names(tool) && !names(result)).then_some(page))
    };
    match url.split('?').next().unwrap_or_default() {
        "/v1/responses" => openai_responses(page_if("apply_patch", "custom_tool_call_output")),
        "/v1/messages" => anthropic(page_if("Write", "tool_result")),
        "/v1/chat/completions" => openai_chat(page_if("write", "tool_call_id"), file, page),
        path if path.ends_with(":streamGenerateContent") => {
            gemini(page_if("write_file", "functionResponse"))
        }
        _ => Vec::new(),
    }
}

fn openai_responses(page: Option<&str>) -> Vec<Value> {
    let item = match page {
        Some(page) => {
            let lines: String = page.lines().map(|line| format!("+{line}\n")).collect();
            let patch = format!("*** Begin Patch\n*** Add File: index.html\n{lines}*** End Patch");
            json!({"type": "custom_tool_call", "call_id": fresh_id(), "name": "apply_patch", "input": patch})
        }
        None => {
            json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]})
        }
    };
    vec![
        json!({"type": "response.created", "response": {"id": "r"}}),
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": {"id": "r"}}),
    ]
}

/// aider has no tools: it takes a file from a fenced block in the reply.
fn openai_chat(page: Option<&str>, file: &str, listing: &str) -> Vec<Value> {
    let (delta, reason) = match page {
        Some(page) => {
            let arguments = json!({"filePath": "index.html", "content": page}).to_string();
            let function = json!({"name": "write", "arguments": arguments});
            let call = json!({"index": 0, "id": "1", "type": "function", "function": function});
            (json!({"role": "assistant", "tool_calls": [call]}), "tool_calls")
        }
        None => {
            let text = format!("Done.\n\n{file}\n```\n{listing}```\n");
            (json!({"role": "assistant", "content": text}), "stop")
        }
    };
    let choices = [
        json!({"index": 0, "delta": delta}),
        json!({"index": 0, "delta": {}, "finish_reason": reason}),
    ];
    choices
        .map(|choice| json!({"id": "r", "object": "chat.completion.chunk", "choices": [choice]}))
        .into()
}

fn anthropic(page: Option<&str>) -> Vec<Value> {
    let (block, delta, reason) = match page {
        Some(page) => {
            let input = json!({"file_path": "index.html", "content": page}).to_string();
            let block = json!({"type": "tool_use", "id": fresh_id(), "name": "Write", "input": {}});
            (block, json!({"type": "input_json_delta", "partial_json": input}), "tool_use")
        }
        None => {
            let block = json!({"type": "text", "text": ""});
            (block, json!({"type": "text_delta", "text": "Done."}), "end_turn")
        }
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let message = json!({"id": fresh_id(), "role": "assistant", "model": "scripted", "content": [], "usage": usage});
    vec![
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ]
}

fn gemini(page: Option<&str>) -> Vec<Value> {
    let part = match page {
        Some(page) => {
            let args = json!({"file_path": "index.html", "content": page});
            json!({"functionCall": {"name": "write_file", "args": args}})
        }
        None => json!({"text": "Done."}),
    };
    let content = json!({"role": "model", "parts": [part]});
    vec![json!({"candidates": [{"content": content, "finishReason": "STOP"}]})]
}
