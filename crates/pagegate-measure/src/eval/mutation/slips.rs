//! Slips of a token or two. Those that no rule owns matter most: they expose wrong repairs.

use std::ops::Range;

use fastrand::Rng;
use oxc_parser::Kind;
use pagegate_syntax::Edit;

use super::fault::{FaultKind, Mutation, broken, edit, kind, miswritten};
use super::subject::Subject;

pub(super) const KINDS: &[FaultKind] = &[
    kind("mismatched quote", Some(97), |subject, random| {
        swap_quote(subject, random, |string| string.end - 1)
    }),
    kind("attribute quotes", Some(97), attribute_quotes),
    kind("apostrophe", Some(97), apostrophe),
    kind("raw newline", Some(97), raw_newline),
    kind("</script> in a string", Some(97), end_tag_in_string),
    kind("missing )", Some(70), |subject, random| lose(subject, random, &[Kind::RParen])),
    kind("missing ]", Some(70), |subject, random| lose(subject, random, &[Kind::RBrack])),
    kind("missing }", Some(70), |subject, random| lose(subject, random, &[Kind::RCurly])),
    kind("extra )", Some(70), |subject, random| double(subject, random, &[Kind::RParen])),
    kind("extra ] or }", None, |subject, random| {
        double(subject, random, &[Kind::RBrack, Kind::RCurly])
    }),
    kind("stray closer", None, |subject, random| stray(subject, random, [")", "]", "}"])),
    kind("wrong closer", None, |subject, random| {
        swap_bracket(subject, random, CLOSERS, [")", "]", "}"])
    }),
    kind("mismatched opening quote", None, |subject, random| {
        swap_quote(subject, random, |string| string.start)
    }),
    kind("quoted word", None, quoted_word),
    kind("curly quotes", None, curly_quotes),
    kind("stray backslashes", None, stray_backslashes),
    kind("backticks in a template", None, backticks_in_template),
    kind("entity for an operator", None, entity),
    kind("Unicode minus", None, |subject, random| {
        broken(vec![edit(pick(subject, random, &[Kind::Minus])?, "−")])
    }),
    kind("word for an operator", None, |subject, random| {
        let (kind, word) = random.choice([(Kind::Amp2, " and "), (Kind::Pipe2, " or ")])?;
        broken(vec![edit(pick(subject, random, &[kind])?, word)])
    }),
    kind("name split by a space", None, split_name),
    kind("CSS value without quotes", None, bare_css_value),
    kind("lost comma at a line's end", None, |subject, random| {
        let mut commas = subject.tokens_of(&[Kind::Comma]);
        commas.retain(|comma| subject.code[comma.end..].starts_with(['\n', '\r']));
        broken(vec![edit(random.choice(commas)?, "")])
    }),
    kind("cut off", None, cut_off),
    kind("lost (", None, |subject, random| lose(subject, random, &[Kind::LParen])),
    kind("lost [", None, |subject, random| lose(subject, random, &[Kind::LBrack])),
    kind("lost {", None, |subject, random| lose(subject, random, &[Kind::LCurly])),
    kind("lost quote", None, |subject, random| lose_end(subject, random, &[Kind::Str])),
    kind("lost template delimiter", None, |subject, random| lose_end(subject, random, TEMPLATES)),
    kind("lost +", None, |subject, random| lose(subject, random, &[Kind::Plus])),
    kind("lost comma", None, |subject, random| lose(subject, random, &[Kind::Comma])),
    kind("lost token", None, |subject, random| {
        broken(vec![edit(random.choice(&subject.tokens)?.1.clone(), "")])
    }),
    kind("extra opener", None, |subject, random| double(subject, random, OPENERS)),
    kind("wrong opener", None, |subject, random| {
        swap_bracket(subject, random, OPENERS, ["(", "[", "{"])
    }),
    kind("two faults", None, |subject, random| two_faults(subject, random, usize::MAX)),
    kind("two faults close by", None, |subject, random| two_faults(subject, random, 160))
        .passing_for_slip(),
];

const OPENERS: &[Kind] = &[Kind::LParen, Kind::LBrack, Kind::LCurly];
const CLOSERS: &[Kind] = &[Kind::RParen, Kind::RBrack, Kind::RCurly];
const TEMPLATES: &[Kind] =
    &[Kind::NoSubstitutionTemplate, Kind::TemplateHead, Kind::TemplateMiddle, Kind::TemplateTail];

fn pick(subject: &Subject, random: &mut Rng, kinds: &[Kind]) -> Option<Range<usize>> {
    random.choice(subject.tokens_of(kinds))
}

fn lose(subject: &Subject, random: &mut Rng, kinds: &[Kind]) -> Option<Mutation> {
    broken(vec![edit(pick(subject, random, kinds)?, "")])
}

fn lose_end(subject: &Subject, random: &mut Rng, kinds: &[Kind]) -> Option<Mutation> {
    let token = pick(subject, random, kinds)?;
    let at = if random.bool() { token.start } else { token.end - 1 };
    broken(vec![edit(at..at + 1, "")])
}

fn double(subject: &Subject, random: &mut Rng, kinds: &[Kind]) -> Option<Mutation> {
    let token = pick(subject, random, kinds)?;
    broken(vec![edit(token.end..token.end, &subject.code[token])])
}

fn stray(subject: &Subject, random: &mut Rng, texts: [&str; 3]) -> Option<Mutation> {
    let (kind, token) = random.choice(&subject.tokens)?;
    let text = random.choice(texts).filter(|_| *kind != Kind::JSXText)?;
    broken(vec![edit(token.end..token.end, text)])
}

fn swap_bracket(
    subject: &Subject,
    random: &mut Rng,
    kinds: &[Kind],
    texts: [&str; 3],
) -> Option<Mutation> {
    broken(vec![edit(pick(subject, random, kinds)?, random.choice(texts)?)])
}

fn swap_quote(
    subject: &Subject,
    random: &mut Rng,
    end: fn(Range<usize>) -> usize,
) -> Option<Mutation> {
    let at = end(pick(subject, random, &[Kind::Str])?);
    broken(vec![edit(at..at + 1, if &subject.code[at..=at] == "'" { "\"" } else { "'" })])
}

/// Markup with quoted attributes, put in double quotes with none of them escaped.
fn attribute_quotes(subject: &Subject, random: &mut Rng) -> Option<Mutation> {
    let text = |string: &Range<usize>| {
        subject.code[string.start + 1..string.end - 1].replace("\\\"", "\"")
    };
    let mut strings = subject.tokens_of(&[Kind::Str, Kind::NoSubstitutionTemplate]);
    strings.retain(|string| {
        text(string).contains("=\"") && text(string).contains('<') && !text(string).contains('\n')
    });
    let string = random.choice(strings)?;
    let text = text(&string);
    miswritten(string, &format!("\"{text}\""), &format!("\"{}\"", text.replace('"', "\\\"")))
}

/// The words in the literals of some kinds that start with one of `delimiters`.
fn words(subject: &Subject, kinds: &[Kind], delimiters: &[char]) -> Vec<Range<usize>> {
    let literals = subject
        .tokens_of(kinds)
        .into_iter()
        .filter(|literal| subject.code[literal.start..].starts_with(delimiters));
    let in_literal = |literal: Range<usize>| {
        let mut start = literal.start + 1;
        let text = &subject.code[start..literal.end - 1];
        text.split(' ').filter_map(move |word| {
            let range = start..start + word.len();
            start = range.end + 1;
            (word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_alphabetic())).then_some(range)
        })
    };
    literals.flat_map(in_literal).collect()
}

fn apostrophe(subject: &Subject, random: &mut Rng) -> Option<Mutation> {
    let word = random.choice(words(subject, &[Kind::Str], &['\'']))?;
    let endings = ["'s", "n't", "'ll", "'re", "s'"];
    // A plural possessive needs a word after it.
    let ending =
        random.choice(&endings[..if subject.code[word.end..].starts_with(' ') { 5 } else { 4 }])?;
    miswritten(word.end..word.end, ending, &ending.replace('\'', "\\'"))
}

/// Puts a word that has a space before it between two of its literal's own delimiters.
fn wrap_word(
    subject: &Subject,
    random: &mut Rng,
    kinds: &[Kind],
    delimiters: &[char],
    mark: &str,
) -> Option<Mutation> {
    let mut words = words(subject, kinds, delimiters);
    words.retain(|word| subject.code[..word.start].ends_with(' '));
    let range = random.choice(words)?;
    let word = &subject.code[range.clone()];
    miswritten(range, &format!("{mark}{word}{mark}"), &format!("\\{mark}{word}\\{mark}"))
}

fn quoted_word(subject: &Subject, random: &mut Rng) -> Option<Mutation> {
    let quote = random.choice(['\'', '"'])?;
    wrap_word(subject, random, &[Kind::Str], &[quote], &quote.to_string())
}

fn backticks_in_template(subject: &Subject, random: &mut Rng) -> Option<Mutation> {
    wrap_word(subject, random, TEMPLATES, &['`', '}'], "`")
}

/// A place in a string's text that is not inside an escape.
fn place_in(subject: &Subject, random: &mut Rng, string: Range<usize>) -> Option<usize> {
    let is_clear = |at: &usize| {
        subject.code.is_char_boundary(*at)
            && !subject.code.as_bytes()[at.saturating_sub(10).max(string.start)..*at]
                .contains(&b'\\')
    };
    random.choice((string.start + 1..string.end).filter(is_clear).collect::<Vec<_>>())
}

/// An `\n` that a tool expanded, or else a line break at a random place in a string.
fn raw_newline(subject: &Subject, random: &mut Rng) -> Option<Mutation> {
    let string = pick(subject, random, &[Kind::Str])?;
    let text = &subject.code[string.clone()];
    if let Some(at) = text.find("\\n").filter(|_| !text.contains("\\\\")) {
        return broken(vec![edit(string.start + at..string.start + at + 2, "\n")]);
    }
    let at = place_in(subject, random, string)?;
    miswritten(at..at, "\n", "\\n")
}

fn end_tag_in_string(subject: &Subject, random: &mut Rng) -> Option<Mutation> {
    let string = pick(subject, random, &[Kind::Str, Kind::NoSubstitutionTemplate])?;
    let at = place_in(subject, random, string)?;
    let text =
        random.choice(["</script>", "<script>go()</script>", "<script src=a.js></script>"])?;
    miswritten(at..at, text, &text.replace("</", "<\\/"))
}

fn curly_quotes(subject: &Subject, random: &mut Rng) -> Option<Mutation> {
    let string = pick(subject, random, &[Kind::Str])?;
    let (open, close) =
        if subject.code[string.start..].starts_with('"') { ("“", "”") } else { ("‘", "’") };
    broken(vec![
        edit(string.start..string.start + 1, open),
        edit(string.end - 1..string.end, close),
    ])
}

/// Escapes the delimiters of a string, or of a template and its placeholders.
fn stray_backslashes(subject: &Subject, random: &mut Rng) -> Option<Mutation> {
    let first =
        pick(subject, random, &[Kind::Str, Kind::NoSubstitutionTemplate, Kind::TemplateHead])?;
    let mut edits = Vec::new();
    let mut depth = 0;
    for (kind, token) in subject.tokens.iter().filter(|(kind, token)| {
        token.start == first.start || (token.start > first.start && TEMPLATES.contains(kind))
    }) {
        if !matches!(kind, Kind::TemplateMiddle | Kind::TemplateTail) {
            edits.push(edit(token.start..token.start, "\\"));
        }
        let end = token.end
            - if matches!(kind, Kind::TemplateHead | Kind::TemplateMiddle) { 2 } else { 1 };
        edits.push(edit(end..end, "\\"));
        depth += i32::from(*kind == Kind::TemplateHead) - i32::from(*kind == Kind::TemplateTail);
        if depth == 0 {
            break;
        }
    }
    broken(edits)
}

fn entity(subject: &Subject, random: &mut Rng) -> Option<Mutation> {
    let token = pick(
        subject,
        random,
        &[Kind::LAngle, Kind::RAngle, Kind::LtEq, Kind::GtEq, Kind::Amp2, Kind::Arrow],
    )?;
    let escaped =
        subject.code[token.clone()].replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    broken(vec![edit(token, &escaped)])
}

fn split_name(subject: &Subject, random: &mut Rng) -> Option<Mutation> {
    let name = pick(subject, random, &[Kind::Ident])?;
    let hump = subject.code[name.clone()].rfind(char::is_uppercase).filter(|&at| at > 0)?;
    broken(vec![edit(name.start + hump..name.start + hump, " ")])
}

fn bare_css_value(subject: &Subject, random: &mut Rng) -> Option<Mutation> {
    let mut strings = subject.tokens_of(&[Kind::Str]);
    strings.retain(|string| {
        let text = &subject.code[string.start + 1..string.end - 1];
        let is_length = text.starts_with(char::is_numeric) && text.ends_with(['x', '%', 'm']);
        is_length || text.starts_with("var(--") || text.starts_with('#')
    });
    let string = random.choice(strings)?;
    broken(vec![edit(string.start..string.start + 1, ""), edit(string.end - 1..string.end, "")])
}

/// The script stops after a random token, or inside it, and still gets its end tag.
fn cut_off(subject: &Subject, random: &mut Rng) -> Option<Mutation> {
    let token = random.choice(&subject.tokens)?.1.clone();
    let at = if random.u8(..4) == 0 {
        subject.code.floor_char_boundary(random.usize(token.start..=token.end))
    } else {
        token.end
    };
    broken(vec![edit(at..subject.code.len(), "\n")])
}

/// Two faults of the quote and bracket kinds, owned or not, at most `distance` bytes apart.
fn two_faults(subject: &Subject, random: &mut Rng, distance: usize) -> Option<Mutation> {
    const TRIES: usize = 400;
    let is_paired = |kind: &&FaultKind| {
        kind.goal.is_some()
            || matches!(kind.name, "lost (" | "lost {" | "lost quote" | "lost +" | "lost comma")
    };
    let kinds: Vec<&FaultKind> = KINDS.iter().filter(is_paired).collect();
    let mut first = (random.choice(&kinds)?.inject)(subject, random)?;
    let other_kind = random.choice(&kinds)?;
    let place = first.broken[0].range.clone();
    let fits = |second: &Mutation| {
        let other = &second.broken[0].range;
        (other.start > place.end || other.end < place.start)
            && other.start.abs_diff(place.start) <= distance
    };
    let second = (0..TRIES).map_while(|_| (other_kind.inject)(subject, random)).find(fits)?;
    // A fault that leaves the script valid is invisible to any syntax gate.
    let breaks =
        |fault: &Mutation| !subject.is_valid(&Edit::apply_all(&subject.code, &fault.broken));
    if !breaks(&first) || !breaks(&second) {
        return None;
    }
    first.broken.extend(second.broken);
    first.meant.extend(second.meant);
    for edits in [&mut first.broken, &mut first.meant] {
        edits.sort_by_key(|edit| edit.range.start);
    }
    Some(first)
}
