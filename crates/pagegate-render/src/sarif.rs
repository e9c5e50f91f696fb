//! SARIF 2.1.0.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use pagegate_core::Repair;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::view::View;
use crate::{CodeDoc, harmless};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub(crate) fn log(mut results: Vec<Value>) -> Value {
    // Pages that load one broken script report the same fault.
    let mut seen = HashSet::new();
    results.retain(|result| seen.insert(result.to_string()));
    let codes: BTreeSet<_> = results.iter().filter_map(|it| it["ruleId"].as_str()).collect();
    let rules: Vec<_> = codes.into_iter().map(rule).collect();
    let driver =
        json!({ "name": "pagegate", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": driver },
            "columnKind": "utf16CodeUnits",
            "newlineSequences": ["\r\n", "\n", "\r"],
            "results": results,
        }],
    })
}

pub(crate) fn results(view: View<'_>) -> Vec<Value> {
    // The patches were verified together, so they are one fix, on the first fault.
    let mut offered = view.offered();
    let results = view.findings().map(|finding| {
        let it = finding.diagnostic;
        let related = it.labels.iter().enumerate().map(|(id, it)| {
            let place =
                location(view, &it.file, (it.line, it.column), (it.end_line, it.end_column));
            json!({ "id": id, "physicalLocation": place, "message": message(&it.message) })
        });
        let place = location(view, &it.file, (it.line, it.column), (it.end_line, it.end_column));
        // GitHub shows a related location only where the message links to it.
        let links = it.labels.iter().enumerate().map(|(id, it)| {
            format!("\nSee [line {}]({id}): {}", it.line, unlinked(&harmless(&it.message)))
        });
        let text = unlinked(&view.advice(finding)) + &links.collect::<String>();
        let mut result = json!({
            "ruleId": it.code,
            "level": finding.severity(),
            "message": message(&text),
            "locations": [{ "physicalLocation": place }],
            "relatedLocations": related.collect::<Vec<_>>(),
        });
        if let Some(repair) = offered.take() {
            result["fixes"] = json!([fix(view, repair)]);
        }
        result
    });
    results.collect()
}

/// `JS_UNTERMINATED_STRING` is described as "JS: unterminated string".
fn rule(code: &str) -> Value {
    let (family, name) = code.split_once('_').unwrap_or((code, ""));
    let description = format!("{family}: {}", name.to_lowercase().replace('_', " "));
    let doc = code.parse().ok().map(CodeDoc::of);
    let meaning = doc.map_or(description.as_str(), |it| it.code.meaning());
    let (fix, markdown) = doc.map_or(("", String::new()), |it| (it.fix, it.to_string()));
    json!({
        "id": code,
        "shortDescription": { "text": description },
        "fullDescription": { "text": meaning },
        "help": { "text": format!("{meaning} {fix}"), "markdown": markdown },
    })
}

fn fix(view: View<'_>, repair: &Repair) -> Value {
    let replacements = repair.replacements.iter().map(|it| {
        json!({ "deletedRegion": region(it.start, it.end), "insertedContent": { "text": it.text } })
    });
    let rules: Vec<_> = repair.patches.iter().map(|patch| patch.rule.to_string()).collect();
    json!({
        "description": message(&format!("Repair the page: {}", rules.join(", "))),
        "artifactChanges": [{
            "artifactLocation": artifact(view, &repair.file),
            "replacements": replacements.collect::<Vec<_>>(),
        }],
    })
}

fn location(view: View<'_>, file: &str, start: (u32, u32), end: (u32, u32)) -> Value {
    json!({ "artifactLocation": artifact(view, file), "region": region(start, end) })
}

fn region(start: (u32, u32), end: (u32, u32)) -> Value {
    json!({ "startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1 })
}

fn artifact(view: View<'_>, file: &str) -> Value {
    // GitHub cannot show a symbolic link.
    let path = view.path_without_links(file);
    let encoded = utf8_percent_encode(path.trim_start_matches('/'), ESCAPED_IN_PATHS);
    let uri = match Path::new(&path).is_absolute() {
        // The colon of a Windows drive must stand as it is.
        true if cfg!(windows) => format!("file:///{encoded}").replacen("%3A", ":", 1),
        true => format!("file:///{encoded}"),
        false => encoded.to_string(),
    };
    json!({ "uri": uri })
}

/// Text from a page must not make a link.
fn unlinked(text: &str) -> String {
    text.replace("](", "] (")
}

/// A single brace would start a placeholder.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}
