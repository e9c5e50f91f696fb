use super::NOTICE;
use super::shape::{Body, Definition, Field, Shape};

/// Python 3.10 has no `NotRequired`, and only a type checker reads the annotations.
const IMPORTS: &str = "\
# fmt: off
from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypedDict

if TYPE_CHECKING:
    from typing_extensions import NotRequired
";

pub(super) fn write(definitions: &[Definition]) -> String {
    let mut text = format!("\"\"\"{NOTICE}\"\"\"\n\n{IMPORTS}");
    for Definition { name, about, body } in definitions {
        text += &match body {
            Body::Names(names, _) => {
                let names: String = names.iter().map(|it| format!("    {it:?},\n")).collect();
                format!("\n\n{name} = Literal[\n{names}]\n{}", comment("", about))
            }
            Body::Fields(fields) => {
                // Options are keyword arguments. A result keeps its names on the wire.
                let are_arguments = name.ends_with("Options");
                let fields: String = fields.iter().map(|it| field(it, are_arguments)).collect();
                format!("\n\nclass {name}(TypedDict):\n{}{fields}", comment("    ", about))
            }
        };
    }
    text
}

fn field(
    Field { name, about, shape, is_required, is_nullable }: &Field,
    is_argument: bool,
) -> String {
    let name = if is_argument { snake_case(name) } else { name.clone() };
    let plain = type_of(shape) + if *is_nullable || is_argument { " | None" } else { "" };
    let annotation = if *is_required { plain } else { format!("NotRequired[{plain}]") };
    format!("    {name}: {annotation}\n{}", comment("    ", about))
}

fn type_of(shape: &Shape) -> String {
    match shape {
        Shape::Boolean => "bool".into(),
        Shape::Integer => "int".into(),
        Shape::Number => "float".into(),
        Shape::Text => "str".into(),
        Shape::Named(name) => name.clone(),
        Shape::List(item) => format!("list[{}]", type_of(item)),
        Shape::Map(value) => format!("dict[str, {}]", type_of(value)),
    }
}

fn snake_case(name: &str) -> String {
    let part =
        |it: char| if it.is_uppercase() { format!("_{}", it.to_lowercase()) } else { it.into() };
    name.chars().map(part).collect()
}

fn comment(indentation: &str, about: &Option<String>) -> String {
    about.as_ref().map(|it| format!("{indentation}\"\"\"{it}\"\"\"\n")).unwrap_or_default()
}
