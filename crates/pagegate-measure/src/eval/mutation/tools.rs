//! What a tool, a shell, a format string or another language does to a stretch of code. Some of it
//! breaks the parse, and the rest is silent.

use std::cell::RefCell;
use std::collections::HashMap;

use fastrand::Rng;
use oxc_parser::Kind;
use regex::{Captures, Regex};

use super::fault::{FaultKind, Mutation, broken, edit, kind};
use super::subject::Subject;

pub(super) const KINDS: &[FaultKind] = &[
    kind("tool: Python's // for division", None, |subject, random| {
        broken(vec![edit(random.choice(subject.tokens_of(&[Kind::Slash]))?, "//")])
    }),
    kind("tool: escaped for HTML", None, |subject, random| {
        let table =
            [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&#39;")];
        let length = if random.u8(..4) == 0 { 5 } else { 3 };
        replace(subject, random, &table[..length])
    }),
    kind("tool: escaped for a template", None, |subject, random| {
        replace(subject, random, &[("\\", "\\\\"), ("`", "\\`"), ("${", "\\${")])
    }),
    kind("tool: escaped for JSON", None, |subject, random| {
        let table = [("\\", "\\\\"), ("\"", "\\\""), ("\n", "\\n")];
        let length = if random.u8(..4) == 0 { 3 } else { 2 };
        replace(subject, random, &table[..length])
    }),
    kind("tool: ! escaped by a shell", None, |subject, random| {
        replace(subject, random, &[("!", "\\!")])
    }),
    kind("tool: backslashes doubled", None, |subject, random| {
        replace(subject, random, &[("\\", "\\\\")])
    }),
    kind("tool: escapes expanded", None, expanded_escapes),
    kind("tool: escaped for a shell", None, |subject, random| {
        replace(subject, random, &[("\\", "\\\\"), ("`", "\\`"), ("$", "\\$"), ("\"", "\\\"")])
    }),
    kind("tool: expanded by a shell", None, |subject, random| {
        rewrite(subject, random, r"`[^`]*`|\$\{[^}]*\}|\$\w+", |_| String::new())
    })
    .passing_for_slip(),
    kind("tool: quotes eaten by a shell", None, |subject, random| {
        let quote = random.choice(["'", "\""])?;
        replace(subject, random, &[(quote, "")])
    })
    .passing_for_slip(),
    kind("tool: braces doubled", None, |subject, random| {
        replace(subject, random, &[("{", "{{"), ("}", "}}")])
    }),
    kind("tool: braces halved", None, |subject, random| {
        replace(subject, random, &[("{{", "{"), ("}}", "}")])
    }),
    kind("tool: smart quotes", None, |subject, random| {
        rewrite(subject, random, r#"([\s(\[{=]?)(["'])"#, |found| {
            let pair = if &found[2] == "'" { ['’', '‘'] } else { ['”', '“'] };
            format!("{}{}", &found[1], pair[usize::from(!found[1].is_empty())])
        })
    }),
    kind("tool: read as Markdown", None, |subject, random| {
        let marked = r"\*([^*\n]+)\*|`([^`\n]+)`|\\([[:punct:]])";
        rewrite(subject, random, marked, |found| found.extract::<1>().1[0].to_owned())
    }),
    kind("tool: tags stripped", None, |subject, random| {
        rewrite(subject, random, r"<[^>]*>", |_| String::new())
    })
    .passing_for_slip(),
    kind("tool: lines wrapped", None, wrapped).passing_for_slip(),
    kind("tool: other characters lost", None, |subject, random| {
        // Read as a double-byte encoding, a character takes the byte after it along.
        rewrite(subject, random, r"[^\x00-\x7f][!-~]", |_| "\u{fffd}?".to_owned())
    }),
];

/// Up to a dozen lines, after `change`.
fn change_lines(
    subject: &Subject,
    random: &mut Rng,
    change: impl FnOnce(&str) -> String,
) -> Option<Mutation> {
    let count = if random.bool() { 12..=12 } else { 1..=11 };
    let lines = subject.some_lines(random, count)?;
    let changed = change(&subject.code[lines.clone()]);
    (changed != subject.code[lines.clone()]).then(|| broken(vec![edit(lines, &changed)]))?
}

fn replace(subject: &Subject, random: &mut Rng, table: &[(&str, &str)]) -> Option<Mutation> {
    let replace = |text: String, (from, to): &(&str, &str)| text.replace(from, to);
    change_lines(subject, random, |text| table.iter().fold(text.to_owned(), replace))
}

fn rewrite(
    subject: &Subject,
    random: &mut Rng,
    pattern: &'static str,
    replacement: impl Fn(&Captures<'_>) -> String,
) -> Option<Mutation> {
    thread_local! {
        static COMPILED: RefCell<HashMap<&'static str, Regex>> = RefCell::default();
    }
    COMPILED.with_borrow_mut(|compiled| {
        let compile = || Regex::new(pattern).expect("the patterns here are valid");
        let pattern = compiled.entry(pattern).or_insert_with(compile);
        change_lines(subject, random, |text| pattern.replace_all(text, replacement).into_owned())
    })
}

/// The code went through a string literal of Python, which keeps the escapes that it does not know.
fn expanded_escapes(subject: &Subject, random: &mut Rng) -> Option<Mutation> {
    rewrite(subject, random, r#"\\([nrtb'"\\])"#, |found| {
        let expanded = match &found[1] {
            "n" => "\n",
            "r" => "\r",
            "t" => "\t",
            "b" => "\u{8}",
            other => other,
        };
        expanded.to_owned()
    })
}

/// The whole script, as mail or a terminal wraps it.
fn wrapped(subject: &Subject, random: &mut Rng) -> Option<Mutation> {
    let width = random.choice([72, 80, 100, 120])?;
    let mut edits = Vec::new();
    for line in subject.lines() {
        let text = subject.code[line.clone()].trim_end();
        let words = text.trim_start();
        let (mut at, mut length) =
            (line.start + text.len() - words.len(), text.len() - words.len());
        for (index, word) in words.split(' ').enumerate() {
            length += usize::from(index > 0) + word.chars().count();
            if index > 0 && length > width {
                edits.push(edit(at - 1..at, "\n"));
                length = word.chars().count();
            }
            at += word.len() + 1;
        }
    }
    (!edits.is_empty()).then(|| broken(edits))?
}
