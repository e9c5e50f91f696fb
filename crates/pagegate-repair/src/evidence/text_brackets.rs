//! Brackets that a reading leaves unpaired in text. They may be code that a fault turned into text.

use pagegate_syntax::scan::{Bracket, Kind, Token};

use crate::finding::{Finding, Objection};
use crate::reading::Reading;
use crate::window::Excerpt;

pub(super) fn of_reading(reading: &Reading, excerpt: &Excerpt, bracket: Bracket) -> Finding {
    let (anchor, edit) =
        (excerpt.locate(reading, reading.anchor), excerpt.locate(reading, reading.end()));
    let texts = |tokens: &mut dyn Iterator<Item = &Token>| -> String {
        tokens.map(|token| token.text(&excerpt.text)).collect()
    };

    let in_template = texts(&mut template_texts(&excerpt.tokens, edit).into_iter());
    let is_template_unpaired =
        Bracket::ALL.into_iter().any(|bracket| surplus(&in_template, bracket) != Some(0));

    let next = excerpt
        .tokens
        .iter()
        .find(|token| token.start >= edit && !matches!(token.kind, Kind::Close(_)));
    let jsx_text = next
        .filter(|token| token.kind == Kind::JsxText)
        .map_or("", |token| token.text(&excerpt.text));
    let is_code_as_text = next.is_some_and(|token| !token.leads_line)
        && ["&&", "||", "=>", "==="].iter().any(|operator| jsx_text.contains(operator));
    let starts_jsx_text = jsx_text.starts_with([')', ']', '}'])
        && jsx_text.trim_matches([')', ']', '}', ' ']).is_empty();

    let goes_on_as_code =
        ["? ", "&& ", "|| "].iter().any(|operator| jsx_text.starts_with(operator));

    let regrouped =
        || excerpt.tokens.iter().filter(|token| anchor <= token.start && token.end <= edit);
    let in_strings = texts(
        &mut regrouped().filter(|token| token.kind == Kind::String && token.end - token.start > 3),
    );
    // A template that has lost its end takes code for text up to the next one's start.
    let in_templates = texts(&mut regrouped().filter(|token| token.kind == Kind::TemplateText));
    let may_hide_closer = (bracket != Bracket::Curly && surplus(&in_strings, bracket).is_none())
        || surplus(&in_templates, bracket).is_none();

    Finding::doubts_if(
        is_template_unpaired || may_hide_closer || starts_jsx_text || goes_on_as_code,
        Objection::BracketInText,
    )
    .or_worse(Finding::rules_out_if(is_code_as_text, Objection::CodeAsJsxText))
}

/// The text of the innermost template that holds `offset`.
fn template_texts(tokens: &[Token], offset: usize) -> Vec<&Token> {
    let mut open: Vec<(usize, Vec<&Token>)> = Vec::new();
    for token in tokens {
        match token.kind {
            Kind::TemplateStart => open.push((token.start, Vec::new())),
            Kind::TemplateText => {
                open.last_mut().into_iter().for_each(|(_, texts)| texts.push(token))
            }
            Kind::TemplateEnd => match open.pop() {
                Some((start, texts)) if start < offset && offset <= token.start => return texts,
                _ => {}
            },
            _ => {}
        }
    }
    Vec::new()
}

/// The openers and the closers of one kind that have no partner in `text`.
pub(crate) fn unpaired(text: &str, bracket: Bracket) -> (usize, usize) {
    let (opener, closer) = (bracket.opener().as_bytes()[0], bracket.closer().as_bytes()[0]);
    text.bytes().fold((0, 0), |(open, stray), byte| match byte {
        _ if byte == opener => (open + 1, stray),
        _ if byte == closer && open > 0 => (open - 1, stray),
        _ if byte == closer => (0, stray + 1),
        _ => (open, stray),
    })
}

/// How many openers `text` leaves open; `None` if a closer comes with none open.
pub(super) fn surplus(text: &str, bracket: Bracket) -> Option<usize> {
    let (open, stray) = unpaired(text, bracket);
    (stray == 0).then_some(open)
}
