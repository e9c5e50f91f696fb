use std::ops::Range;

use pagegate_contract::{MAX_EDITED_CHARACTERS, RepairRule};
use pagegate_syntax::Edit;
use pagegate_syntax::scan::{Kind, Scanner, Token, line_end};

use crate::broken_script::BrokenScript;
use crate::finding::Objection;
use crate::layer::Layer;
use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading, replace};
use crate::rivals::reads_as_code;
use crate::rule::{Rule, RuleDoc, quote_of, unescaped};

pub(super) const RULE: Rule = Rule {
    kind: EditKind::Delimiter,
    propose: |scene| scene.in_code(propose),
    doc: RuleDoc {
        rule: RepairRule::NormalizeCurlyStringQuotes,
        summary: "A string opens or closes with a typographic quote.",
        details: "Straightens the quotes that delimit strings, from the fault to the next straight quote, and\n\
                  those around the values of attributes in them.",
        repairs: &[
            ("greet(“Hello”, ‘you’);", "greet(\"Hello\", 'you');"),
            ("show(‘<div class=“card”>’);", "show('<div class=\"card\">');"),
            ("label = \"Start”;", "label = \"Start\";"),
        ],
        refuses: &[
            (
                "greet(‘it’s me’);",
                "the apostrophe may have been straight too",
                Refusal::Doubted(Objection::Leftovers(Layer::SmartQuotes)),
            ),
            (
                "label = \"Press “Start”;",
                "the curly quotes are a pair, and the closing quote is lost",
                Refusal::SeveralReadings,
            ),
        ],
    },
};

/// The straight quote that a curly one stands for.
fn straight(character: char) -> Option<char> {
    match character {
        '“' | '”' | '„' | '＂' => Some('"'),
        '‘' | '’' | '＇' => Some('\''),
        _ => None,
    }
}

fn straighten(at: usize, curly: char, quote: char) -> Edit {
    replace(at..at + curly.len_utf8(), &quote.to_string())
}

fn propose(broken: &BrokenScript<'_>) -> Vec<Reading> {
    let mut readings: Vec<Reading> = curly_openers(broken).into_iter().collect();
    for string in broken.strings_before_error() {
        let (token, quote) = (broken.tokens[string], quote_of(broken, string));
        for at in unescaped(broken, token.start + 1, |character| straight(character) == Some(quote))
            .take_while(|&at| at < token.end)
        {
            let curly = broken.code[at..].chars().next().unwrap_or(quote);
            let rest = &broken.code[at + curly.len_utf8()..broken.line.end];
            let is_paired =
                broken.code[token.start..at].contains(['“', '‘']) || matches!(curly, '“' | '‘');
            if !is_paired
                && !broken.is_after_last_token(at + curly.len_utf8())
                && reads_as_code(broken, rest)
            {
                readings.push(Reading::of(straighten(at, curly, quote)).anchored_at(token.start));
            }
        }
    }
    readings
}

/// Straightens each string, from the error on, that opens with a curly quote.
fn curly_openers(broken: &BrokenScript<'_>) -> Option<Reading> {
    let code = broken.code;
    code[broken.error..].chars().next().and_then(straight)?;
    let mut edits = Vec::new();
    let mut from = broken.error;
    while edits.len() <= MAX_EDITED_CHARACTERS {
        let is_quote = |token: &Token| matches!(token.kind, Kind::Stray | Kind::String);
        let Some(next) = Scanner::new(&code[from..], false).find(is_quote) else { break };
        let open = from + next.start;
        let opener = code[open..].chars().next()?;
        // This scan starts afresh, and does not know when it has come out of a placeholder.
        let is_in_text =
            matches!(broken.kind(broken.token_at(open)), Some(Kind::TemplateText | Kind::JsxText));
        let Some(quote) = straight(opener).filter(|_| !is_in_text) else { break };
        let text = open + opener.len_utf8();
        let Some((close, closer)) = closing_quote(&code[..line_end(code, text)], text, quote)
        else {
            break;
        };
        edits.push(straighten(open, opener, quote));
        edits.extend(around_attributes(code, text..close, quote));
        edits.extend((closer != quote).then(|| straighten(close, closer, quote)));
        from = close + closer.len_utf8();
    }
    let (start, end) = (edits.first()?.range.start, from);
    // The word processor went no further than the nearest straight quotes.
    let is_straight = |it: char| matches!(it, '\'' | '"');
    let reach = code[..start].rfind(is_straight).unwrap_or(0)
        ..code[end..].find(is_straight).map_or(code.len(), |at| end + at);
    let is_in_comment =
        |at: usize| broken.tokens.get(broken.token_at(at)).is_none_or(|it| it.start > at);
    let has_leftovers =
        code[reach.clone()].match_indices(|it| straight(it).is_some()).any(|(at, _)| {
            !edits.iter().any(|edit| edit.range.start == reach.start + at)
                && !is_in_comment(reach.start + at)
        });
    // It also makes a dash of the `--` in `var(--name)`.
    let has_leftovers =
        has_leftovers || ["(–", "(—"].iter().any(|dash| code[reach.clone()].contains(dash));
    let layer = Layer::SmartQuotes;
    let is_large = edits.len() > MAX_EDITED_CHARACTERS;
    let reading = Reading { layer: Some(layer), ..Reading::new(edits) };
    Some(
        reading
            .doubted_if(is_large, Objection::LargeLayer(layer))
            .doubted_if(has_leftovers, Objection::Leftovers(layer)),
    )
}

/// The edits for each `name=“value”` in the text of a string whose own quote is `outer`.
fn around_attributes(code: &str, text: Range<usize>, outer: char) -> Vec<Edit> {
    let is_inner = |it: char| straight(it).is_some_and(|quote| quote != outer);
    let mut quotes = code[text.clone()].char_indices().filter(|&(_, it)| is_inner(it));
    let mut edits = Vec::new();
    while let Some(open) = quotes.find(|&(at, _)| code[..text.start + at].ends_with('='))
        && let Some(close) = quotes.next()
    {
        let edit = |(at, curly)| Some(straighten(text.start + at, curly, straight(curly)?));
        edits.extend([open, close].into_iter().filter_map(edit));
    }
    edits
}

/// The first quote of the string's kind that closes no inner pair and that code can follow, in
/// `code` that ends with the string's line.
fn closing_quote(code: &str, text: usize, quote: char) -> Option<(usize, char)> {
    let mut inner_pairs = 0;
    let is_of_kind = |&(at, it): &(usize, char)| {
        (it == quote || straight(it) == Some(quote)) && !code[..at].ends_with('\\')
    };
    for (at, character) in
        code[text..].char_indices().map(|(at, it)| (text + at, it)).filter(is_of_kind)
    {
        let rest = code[at + character.len_utf8()..].trim_start();
        let code_follows = rest.is_empty()
            || rest.starts_with([
                '+', ',', ';', ')', ']', '}', ':', '.', '?', '=', '!', '|', '&', '/',
            ]);
        match character {
            '”' | '’' if inner_pairs > 0 => inner_pairs -= 1,
            _ if code_follows || character == quote => return Some((at, character)),
            '“' | '‘' => inner_pairs += 1,
            _ => {}
        }
    }
    None
}
