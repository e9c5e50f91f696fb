//! What models put around their thoughts. A draft in there is not their answer.

pub(crate) const STARTS: [&str; 7] = [
    "<think>",
    "<thinking>",
    "<thought>",
    "<reasoning>",
    "<seed:think>",
    "[THINK]",
    "<|channel|>analysis<|message|>",
];

/// An end may come without its start, which some chat templates put in the prompt.
pub(crate) const ENDS: [&str; 7] = [
    "</think>",
    "</thinking>",
    "</thought>",
    "</reasoning>",
    "</seed:think>",
    "[/THINK]",
    "<|channel|>final<|message|>",
];

/// What Open WebUI and Ollama's command line put around reasoning. A page may have these too, so
/// they count only at the start of a reply.
const CLIENTS: [(&str, &str); 2] =
    [("<details type=\"reasoning\"", "</details>"), ("Thinking...", "...done thinking.")];

/// The length of the reasoning with which `reply` starts, in one of those forms.
pub(crate) fn shown_by_a_client(reply: &str) -> usize {
    let form = CLIENTS.iter().find(|(start, _)| reply.trim_start().starts_with(start));
    form.and_then(|(_, end)| Some(reply.find(end)? + end.len())).unwrap_or(0)
}
