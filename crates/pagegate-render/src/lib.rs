//! Turns reports into what people and programs read.

mod concise;
mod diff;
mod explanation;
mod github;
mod groups;
mod json;
mod manual;
mod printer;
mod renderer;
mod sarif;
mod summary;
mod terminal;
mod text;
mod view;

pub use manual::CodeDoc;
pub use printer::Printer;
pub use renderer::{Format, Rendered, Renderer, Row, Subject, as_text};
pub use terminal::{Pipe, harmless, harmless_line};
