//! Readings that no rule would commit. They are here to stand against the rules' readings: if one
//! of them explains the fault as well, the fault has no one repair.

use pagegate_syntax::scan::{Bracket, Kind, Scanner};

use crate::reading::{Reading, ReadingKind, insert, remove, replace};
use crate::scene::Scene;
use crate::sites;

pub(crate) fn of(scene: &Scene<'_>) -> Vec<Reading> {
    let mut rivals = Vec::new();
    rivals.extend(cut_short(scene));
    lost_operator(scene, &mut rivals);
    lost_quote(scene, &mut rivals);
    doubled_quote(scene, &mut rivals);
    if scene.may_be_bracket_fault() {
        lost_opener(scene, &mut rivals);
        extra_or_wrong_opener(scene, &mut rivals);
    }
    rivals
}

/// The output stopped early: the parser ran into the end with brackets open.
fn cut_short(scene: &Scene<'_>) -> Option<Reading> {
    let outer = scene
        .brackets
        .open_before(scene.tokens.len())
        .filter(|_| scene.error_token == scene.tokens.len())?;
    let open: Vec<usize> =
        std::iter::successors(Some(outer), |&opener| scene.brackets.open_before(opener)).collect();
    let closers: String =
        open.iter().filter_map(|&opener| scene.bracket(opener)).map(Bracket::closer).collect();
    let reading = Reading::of(insert(scene.tokens.last()?.end, &closers))
        .anchored_at(scene.tokens[*open.last()?].start);
    Some(Reading { kind: ReadingKind::CutShort, ..reading })
}

/// A `+`, comma or other joint is missing just before the error, or around a name between two strings.
fn lost_operator(scene: &Scene<'_>, rivals: &mut Vec<Reading>) {
    let error = scene.error_token;
    if error == 0 || error == scene.tokens.len() {
        return;
    }
    let gap = scene.tokens[error - 1].end;
    rivals.extend([" +", ",", ":", ";"].map(|joint| Reading::of(insert(gap, joint))));

    let is_own_name = scene.kind(error - 1) == Some(Kind::String)
        && scene.kind(error) == Some(Kind::Word)
        && !scene.code[..gap - 1].ends_with('=')
        && scene.names().variable(scene.text(error)).is_some_and(|usage| usage.count > 1);
    let next_string =
        (error..scene.line_tokens().end).find(|&at| scene.tokens[at].kind == Kind::String);
    if let Some(next_string) = next_string.filter(|_| is_own_name) {
        rivals.push(Reading::new(vec![
            insert(gap, " + "),
            insert(scene.tokens[next_string].start, " + "),
        ]));
    }
}

/// A string of the error's line has lost its closing quote, or its opening one.
fn lost_quote(scene: &Scene<'_>, rivals: &mut Vec<Reading>) {
    let code = scene.code;
    let mut previous_end = scene.line.start;
    for string in scene.strings_before_error() {
        let token = scene.tokens[string];
        let quote = &code[token.start..=token.start];
        let end = token.end.min(scene.line.end);
        let inside = code[token.start..end].char_indices().skip(1).map(|(at, _)| token.start + at);
        for at in inside.chain([end]) {
            let rest = &code[at..scene.line.end];
            // Spaces could go to either side; the text keeps them, since that hides no quote.
            let ends_text = rest.is_empty()
                || rest
                    .starts_with(['+', ',', ';', ')', ']', '}', ':', '.', '?', '=', '!', '|', '&']);
            if ends_text && reads_as_code(scene, rest) {
                rivals.push(Reading::of(insert(at, quote)).anchored_at(token.start));
            }
        }
        // The string's first quote may be the closing one of text that starts earlier.
        if reads_as_code(scene, &code[token.start + 1..scene.line.end]) {
            let starts = code[previous_end.min(token.start)..token.start]
                .match_indices(['+', ',', '(', '[', ':', '=', '?', '|']);
            rivals.extend(starts.map(|(at, _)| Reading::of(insert(previous_end + at + 1, quote))));
        }
        // Or that text starts with a quote of the other kind, which then seemed to open this string.
        let other = if quote == "'" { "\"" } else { "'" };
        if code[token.start..scene.line.end].contains(other) {
            rivals.push(Reading::of(insert(token.start, other)));
        }
        previous_end = token.end.min(scene.line.end);
    }
}

/// A quick look at whether `rest` could follow a string: its first tokens are closed, and no two
/// operands meet. It saves most trials.
pub(crate) fn reads_as_code(scene: &Scene<'_>, rest: &str) -> bool {
    const TOKENS: usize = 4;
    let mut after_operand = true;
    for token in Scanner::new(rest, false).take(TOKENS) {
        let is_operand = matches!(token.kind, Kind::Word | Kind::Number | Kind::String);
        let is_keyword = matches!(
            token.text(rest),
            "in" | "of"
                | "instanceof"
                | "as"
                | "else"
                | "new"
                | "typeof"
                | "await"
                | "return"
                | "case"
                | "const"
                | "let"
                | "var"
                | "function"
                | "async"
                | "throw"
                | "delete"
                | "void"
                | "import"
                | "with"
        );
        match token.kind {
            // What follows a brace may be template or JSX text.
            Kind::Close(Bracket::Curly) | Kind::Comment | Kind::Regex => return true,
            Kind::Punctuation if scene.grammar.has_jsx() && token.text(rest) == "<" => return true,
            Kind::Stray => return false,
            _ if is_operand && after_operand && !is_keyword => return false,
            _ => after_operand = is_operand && !is_keyword,
        }
    }
    true
}

/// `'text''`: one of two quotes that meet is too many.
fn doubled_quote(scene: &Scene<'_>, rivals: &mut Vec<Reading>) {
    let line = &scene.code[scene.line.clone()];
    for (at, _) in line.match_indices("''").chain(line.match_indices("\"\"")) {
        // `name + ''s turn'` has an apostrophe.
        if !line[at + 2..].starts_with("s ") {
            rivals.push(Reading::of(remove(scene.line.start + at..scene.line.start + at + 1)));
        }
    }
}

fn lost_opener(scene: &Scene<'_>, rivals: &mut Vec<Reading>) {
    let Some(surplus) = sites::surplus(scene) else { return };
    for &site in &surplus.opener_sites {
        // A `{` usually ends its line, and indentation is judged by that.
        let gap = if surplus.bracket == Bracket::Curly && site > 0 {
            scene.tokens[site - 1].end
        } else {
            scene.tokens[site].start
        };
        for at in sites::seams(scene, site).into_iter().chain([gap]) {
            rivals.push(Reading::of(insert(at, surplus.bracket.opener())).pairing(surplus.bracket));
        }
    }
}

/// The bracket that is open at the error was doubled, or is of the wrong kind.
fn extra_or_wrong_opener(scene: &Scene<'_>, rivals: &mut Vec<Reading>) {
    let Some(opener) = scene.brackets.open_before(scene.error_token) else { return };
    let (Some(bracket), range) = (scene.bracket(opener), scene.tokens[opener].range()) else {
        return;
    };
    if scene.text(opener + 1) == scene.text(opener) {
        rivals.push(Reading::of(remove(range.clone())).pairing(bracket));
    }
    if let Some(Kind::Close(other)) = scene.kind(scene.error_token).filter(|_| range.len() == 1) {
        rivals.push(Reading::of(replace(range, other.opener())).pairing(other));
    }
}
