use super::NOTICE;
use super::shape::{Body, Definition, Field, Shape};

pub(super) fn write(definitions: &[Definition]) -> String {
    let mut text = format!("// {NOTICE}\n");
    for Definition { name, about, body } in definitions {
        text += &format!("\n{}", comment("", about));
        text += &match body {
            Body::Names(names, _) => {
                let names: String = names.iter().map(|it| format!("\n  | {it:?}")).collect();
                format!("export type {} ={names};\n", renamed(name))
            }
            Body::Fields(fields) => {
                let fields: String = fields.iter().map(field).collect();
                format!("export interface {} {{\n{fields}}}\n", renamed(name))
            }
        };
    }
    text
}

fn field(Field { name, about, shape, is_required, is_nullable }: &Field) -> String {
    let (mark, or) = match (is_required, is_nullable) {
        (false, _) => ("?", " | undefined"),
        (true, true) => ("", " | null"),
        (true, false) => ("", ""),
    };
    format!("{}  {name}{mark}: {}{or};\n", comment("  ", about), type_of(shape))
}

fn type_of(shape: &Shape) -> String {
    match shape {
        Shape::Boolean => "boolean".into(),
        Shape::Integer | Shape::Number => "number".into(),
        Shape::Text => "string".into(),
        Shape::Named(name) => renamed(name),
        Shape::List(item) => format!("{}[]", type_of(item)),
        Shape::Map(value) => format!("Record<string, {}>", type_of(value)),
    }
}

/// TypeScript has a `Record` of its own.
fn renamed(name: &str) -> String {
    if name == "Record" { "OutcomeRecord" } else { name }.to_owned()
}

fn comment(indentation: &str, about: &Option<String>) -> String {
    about.as_ref().map(|it| format!("{indentation}/** {it} */\n")).unwrap_or_default()
}
