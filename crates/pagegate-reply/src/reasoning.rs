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
