//! What a botched edit does to whole lines.

use std::ops::{Range, RangeInclusive};

use fastrand::Rng;
use oxc_parser::Kind;

use super::fault::{FaultKind, Mutation, broken, edit, kind};
use super::subject::Subject;

pub(super) const KINDS: &[FaultKind] = &[
    kind("edit: lost else", None, lost_else),
    kind("edit: lost header line", None, |subject, random| {
        let is_header = |line: &str| {
            line.ends_with('{') && ["function", "if", "for"].iter().any(|it| line.starts_with(it))
        };
        broken(vec![edit(subject.lines()[line_where(subject, random, is_header)?].clone(), "")])
    }),
    kind("edit: lost line", None, |subject, random| {
        broken(vec![edit(subject.some_lines(random, 1..=1)?, "")])
    }),
    kind("edit: lost lines", None, |subject, random| {
        broken(vec![edit(subject.some_lines(random, 2..=6)?, "")])
    })
    .passing_for_slip(),
    kind("edit: block's end repeated", None, |subject, random| {
        repeat(subject, block_end(subject, random, 1..=1)?)
    }),
    kind("edit: lines repeated", None, |subject, random| {
        repeat(subject, subject.some_lines(random, 1..=4)?)
    }),
    kind("edit: block's end elided", None, elided_end),
    kind("edit: line joined to a comment", None, joined_to_comment),
    kind("edit: tail of an old block left", None, old_tail),
    kind("edit: lines swapped", None, |subject, random| {
        let lines = subject.some_lines(random, 2..=2)?;
        let (first, second) = subject.code[lines.clone()].split_once('\n')?;
        broken(vec![edit(lines, &format!("{second}{first}\n"))])
    })
    .passing_for_slip(),
    kind("edit: line cut short", None, |subject, random| {
        let line = subject.some_lines(random, 1..=1)?;
        let cut = subject.code.floor_char_boundary(random.usize(line.clone()));
        broken(vec![edit(cut..line.end, "\n")])
    })
    .passing_for_slip(),
    kind("edit: lines joined", None, |subject, random| {
        let lines = subject.some_lines(random, 2..=6)?;
        let joined: Vec<&str> = subject.code[lines.clone()].lines().map(str::trim).collect();
        broken(vec![edit(lines, &(joined.join(" ") + "\n"))])
    }),
    kind("edit: old and new lines of a diff", None, diff_lines),
    kind("edit: pasted inside a line", None, |subject, random| {
        let pasted = subject.some_lines(random, 1..=1)?;
        let at = random.choice(&subject.tokens)?.1.end;
        broken(vec![edit(at..at, subject.code[pasted].trim())])
    })
    .passing_for_slip(),
];

const ELISIONS: [&str; 10] = [
    "// ... rest unchanged",
    "// ... existing code ...",
    "/* ... */",
    "// rest of the function remains the same",
    "// (same as before)",
    "// 其余代码保持不变",
    "// el resto sigue igual",
    "// остальное без изменений",
    "// 以下同様",
    "// Rest wie oben",
];

/// The number of a line whose trimmed text `wanted` accepts.
fn line_where(subject: &Subject, random: &mut Rng, wanted: impl Fn(&str) -> bool) -> Option<usize> {
    let lines = subject.lines();
    let is_wanted = |&at: &usize| wanted(subject.code[lines[at].clone()].trim());
    random.choice((0..lines.len()).filter(is_wanted).collect::<Vec<_>>())
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// A line that closes a block, and some of the deeper lines before it.
fn block_end(
    subject: &Subject,
    random: &mut Rng,
    count: RangeInclusive<usize>,
) -> Option<Range<usize>> {
    let lines = subject.lines();
    let last = line_where(subject, random, |line| line.starts_with('}') && !line.ends_with('{'))?;
    let first = last.checked_sub(random.usize(count))?;
    let depth = |at: usize| indentation(&subject.code[lines[at].clone()]).len();
    (first..last).all(|at| depth(at) >= depth(last)).then(|| lines[first].start..lines[last].end)
}

fn repeat(subject: &Subject, lines: Range<usize>) -> Option<Mutation> {
    broken(vec![edit(lines.end..lines.end, &subject.code[lines])])
}

fn lost_else(subject: &Subject, random: &mut Rng) -> Option<Mutation> {
    let word = random.choice(subject.tokens_of(&[Kind::Else]))?;
    let opener = word.end + subject.code[word.end..].find('{')?;
    (!subject.code[word.end..opener].contains(['\n', ';']))
        .then(|| broken(vec![edit(word.start..opener + 1, "")]))?
}

/// The comment stands as deep as the block's statements, or as its `}`.
fn elided_end(subject: &Subject, random: &mut Rng) -> Option<Mutation> {
    let end = block_end(subject, random, 1..=3)?;
    let mut lines = subject.code[end.clone()].lines();
    let model = if random.u8(..4) == 0 { lines.last()? } else { lines.next()? };
    broken(vec![edit(end, &format!("{}{}\n", indentation(model), random.choice(ELISIONS)?))])
}

fn joined_to_comment(subject: &Subject, random: &mut Rng) -> Option<Mutation> {
    let is_comment = |line: &str| line.starts_with("// ") || line.contains(" // ");
    let line = subject.lines()[line_where(subject, random, is_comment)?].clone();
    let next = line.end + indentation(&subject.code[line.end..]).len();
    broken(vec![edit(line.start + subject.code[line].trim_end().len()..next, " ")])
}

/// A block was replaced, and the old one's last lines stay behind it.
fn old_tail(subject: &Subject, random: &mut Rng) -> Option<Mutation> {
    const TRIES: usize = 20;
    let closing_depth =
        |end: &Range<usize>| subject.code[end.clone()].lines().last().map(indentation);
    let new = block_end(subject, random, 1..=1)?;
    let is_tail = |old: &Range<usize>| {
        let depths =
            subject.code[old.clone()].lines().filter(|it| !it.trim().is_empty()).map(indentation);
        depths.filter(|depth| Some(*depth) == closing_depth(old)).count() == 1
    };
    let old = (0..TRIES)
        .filter_map(|_| block_end(subject, random, 1..=4))
        .find(|old| closing_depth(old) == closing_depth(&new) && is_tail(old))?;
    broken(vec![edit(new.end..new.end, &subject.code[old])])
}

/// A patch was written out, and not applied.
fn diff_lines(subject: &Subject, random: &mut Rng) -> Option<Mutation> {
    let lines = subject.some_lines(random, 1..=3)?;
    let marked =
        |sign: char| subject.code[lines.clone()].lines().map(move |it| format!("{sign}{it}\n"));
    let old = marked('-').take(random.usize(..2));
    broken(vec![edit(lines.clone(), &old.chain(marked('+')).collect::<String>())])
}
