//! The rules by which a browser throws a whole import map away. A bad entry is only skipped.

use serde_json::Value;

use super::{Cause, Rejection};

/// The JSON of an import map that a browser accepts.
pub fn parse_import_map(code: &str) -> Option<Value> {
    check(code).ok()
}

pub(super) fn check(code: &str) -> Result<Value, Rejection> {
    if code.is_empty() {
        return Ok(Value::Null);
    }
    // Chromium's JSON has one escape more than the standard's.
    let map: Value =
        serde_json::from_str(&code.replace("\\v", "\\n")).map_err(|it| not_json(code, &it))?;
    let not_an_object = |key: &str, what: &str| {
        let quoted = format!("\"{key}\"");
        let start = code.len() - code.trim_start().len();
        let span = code.find(&quoted).map_or(start..start, |at| at..at + quoted.len());
        Err(Rejection::new(Cause::ImportMap, span, format!("{what} must be a JSON object")))
    };
    if !map.is_object() {
        return not_an_object("", "an import map");
    }
    for key in ["imports", "scopes", "integrity"] {
        if map.get(key).is_some_and(|value| !value.is_object()) {
            return not_an_object(key, &format!("`{key}` in an import map"));
        }
    }
    let mut scopes = map.get("scopes").and_then(Value::as_object).into_iter().flatten();
    match scopes.find(|(_, scope)| !scope.is_object()) {
        Some((prefix, _)) => not_an_object(prefix, "a scope of an import map"),
        None => Ok(map),
    }
}

fn not_json(code: &str, error: &serde_json::Error) -> Rejection {
    let lines_before = code.split_inclusive('\n').take(error.line().saturating_sub(1));
    let after = lines_before.map(str::len).sum::<usize>() + error.column();
    let start = code.floor_char_boundary(if error.is_eof() { after } else { after.max(1) - 1 });
    let report = error.to_string();
    let reason = report.split(" at line ").next().unwrap_or_default();
    let (cause, message) = if reason.starts_with("recursion limit") {
        (Cause::Limit, "the import map nests more than 128 levels deep".to_owned())
    } else {
        (Cause::ImportMap, format!("the import map is not valid JSON: {reason}"))
    };
    Rejection::new(cause, start..code.ceil_char_boundary(start + 1), message)
}
