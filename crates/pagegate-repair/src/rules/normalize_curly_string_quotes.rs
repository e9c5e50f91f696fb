use pagegate_contract::RepairRule;
use pagegate_syntax::Edit;
use pagegate_syntax::scan::{Kind, Scanner};

use crate::broken_script::BrokenScript;
use crate::reading::{Reading, replace};
use crate::rivals::reads_as_code;
use crate::rule::{Proposer, Rule, RuleDoc, quote_of, unescaped};

pub(super) const RULE: Rule = Rule {
    proposer: Proposer::Code(propose),
    doc: RuleDoc {
        rule: RepairRule::NormalizeCurlyStringQuotes,
        summary: "A string opens or closes with a typographic quote.",
        details: "Straightens the quotes that delimit strings on the fault's line. Curly quotes and\n\
                  apostrophes inside the text stay.",
        repairs: &[
            ("greet(“Hello”, ‘it’s me’);", "greet(\"Hello\", 'it’s me');"),
            ("label = \"Start”;", "label = \"Start\";"),
        ],
        refuses: &[(
            "label = \"Press “Start”;",
            "the curly quotes are a pair, and the closing quote is lost",
        )],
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
    let mut readings: Vec<Reading> = curly_openers(broken).map(Reading::new).into_iter().collect();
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

/// Straightens each string, from the error to the end of its line, that opens with a curly quote.
fn curly_openers(broken: &BrokenScript<'_>) -> Option<Vec<Edit>> {
    let line = &broken.code[..broken.line.end];
    let mut edits = Vec::new();
    let mut from = broken.error;
    while let Some(stray) =
        Scanner::new(line.get(from..)?, false).find(|token| token.kind == Kind::Stray)
    {
        let open = from + stray.start;
        let opener = line[open..].chars().next()?;
        let Some(quote) = straight(opener).filter(|_| !edits.is_empty() || open == broken.error)
        else {
            break;
        };
        let text = open + opener.len_utf8();
        let (close, closer) = closing_quote(broken, text, quote)?;
        edits.push(straighten(open, opener, quote));
        edits.extend((closer != quote).then(|| straighten(close, closer, quote)));
        from = close + closer.len_utf8();
    }
    (!edits.is_empty()).then_some(edits)
}

/// The first quote of the string's kind that closes no inner pair and that code can follow.
fn closing_quote(broken: &BrokenScript<'_>, text: usize, quote: char) -> Option<(usize, char)> {
    let mut inner_pairs = 0;
    for at in unescaped(broken, text, |character| {
        character == quote || straight(character) == Some(quote)
    }) {
        let character = broken.code[at..].chars().next()?;
        let rest = broken.code[at + character.len_utf8()..broken.line.end].trim_start();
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
