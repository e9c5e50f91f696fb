//! The wire types as a page of the manual.

use super::NOTICE;
use super::shape::{Body, Definition, Field, Shape};

const INTRODUCTION: &str = "\
A library call takes [Input](#input) and [Options](#options), and gives a [Verdict](#verdict) with `page` and `files`.
A line of `--format json` is a [Validation](#validation), and an outcome record is a [Record](#record).
The daemon keeps a [Run](#run). A `?` marks a field that may be absent.";

pub(super) fn write(definitions: &[Definition]) -> String {
    let sections: String = definitions.iter().map(section).collect();
    format!("# Results, records and requests\n\n<!-- {NOTICE} -->\n\n{INTRODUCTION}\n{sections}")
}

fn section(Definition { name, about, body }: &Definition) -> String {
    let body: String = match body {
        Body::Names(names, meanings) => (names.iter().enumerate())
            .map(|(index, name)| match meanings.get(index).filter(|it| !it.is_empty()) {
                Some(meaning) => format!("- `{name}`: {}\n", meaning.replace('\n', " ")),
                None => format!("- `{name}`\n"),
            })
            .collect(),
        Body::Fields(fields) => {
            let head = "| Field | Type | Meaning |\n|---|---|---|\n".to_owned();
            [head].into_iter().chain(fields.iter().map(row)).collect()
        }
    };
    let about = about.as_ref().map(|it| format!("{it}\n\n")).unwrap_or_default();
    format!("\n## {name}\n\n{about}{body}")
}

fn row(Field { name, about, shape, is_required, is_nullable }: &Field) -> String {
    let mark = if *is_required { "" } else { "?" };
    let or_null = if *is_nullable { " or null" } else { "" };
    let about = about.as_deref().unwrap_or_default();
    format!("| `{name}`{mark} | {}{or_null} | {about} |\n", kind(shape))
}

fn kind(shape: &Shape) -> String {
    match shape {
        Shape::Boolean => "boolean".to_owned(),
        Shape::Integer => "integer".to_owned(),
        Shape::Number => "number".to_owned(),
        Shape::Text => "string".to_owned(),
        Shape::Named(name) => format!("[{name}](#{})", name.to_lowercase()),
        Shape::List(item) => format!("list of {}", kind(item)),
        Shape::Map(value) => format!("map to {}", kind(value)),
    }
}
