//! A record as span attributes, under the names that Langfuse turns into trace metadata.

use heck::ToSnakeCase as _;
use opentelemetry::{Array, KeyValue, StringValue};
use pagegate_contract::{GateVersion, Labels, record::Record};
use serde_json::Value;

pub(super) const SPAN_NAME: &str = "pagegate.run";
const METADATA: &str = "langfuse.trace.metadata";

/// The attributes come from the record's own JSON, so a span can say nothing that it does not.
pub(super) fn of(record: &Record) -> Vec<KeyValue> {
    let mut attributes = vec![
        KeyValue::new("langfuse.trace.name", SPAN_NAME),
        KeyValue::new("langfuse.release", GateVersion::current().to_string()),
    ];
    // A label's name is the caller's, and keeps its spelling.
    let label = |(name, value): (&str, &str)| {
        KeyValue::new(format!("{METADATA}.label_{name}"), value.to_owned())
    };
    attributes.extend(record.labels.iter().map(label));
    add(
        &mut attributes,
        "",
        serde_json::json!(Record { labels: Labels::default(), ..record.clone() }),
    );
    attributes
}

fn add(attributes: &mut Vec<KeyValue>, name: &str, value: Value) {
    let value: opentelemetry::Value = match value {
        Value::Object(fields) => {
            for (field, value) in fields {
                add(attributes, &nested_name(name, &field.to_snake_case()), value);
            }
            return;
        }
        Value::Null => return,
        Value::Bool(value) => value.into(),
        Value::String(text) => text.into(),
        Value::Number(number) => match number.as_i64() {
            Some(count) => count.into(),
            None => number.as_f64().unwrap_or_default().into(),
        },
        Value::Array(members) => {
            let names = members.iter().filter_map(Value::as_str).map(str::to_owned);
            opentelemetry::Value::Array(Array::String(names.map(StringValue::from).collect()))
        }
    };
    attributes.push(KeyValue::new(format!("{METADATA}.{name}"), value));
}

/// Of the summary's fields, only the three with vague names keep `finalization_`.
fn nested_name(parent: &str, field: &str) -> String {
    let parent = match field {
        "action" | "reason" | "refusal" => parent,
        _ => parent.trim_end_matches("_finalization"),
    };
    if parent.is_empty() { field.to_owned() } else { format!("{parent}_{field}") }
}
