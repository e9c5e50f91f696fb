//! Readings that no rule would commit. They are here to stand against the rules' readings: if one
//! of them explains the fault as well, the fault has no one repair.

use pagegate_syntax::scan::{Bracket, Kind, Scanner, is_reserved_word};

use crate::reading::{Reading, ReadingKind, insert, remove, replace};
use crate::scene::Scene;
use crate::sites;

pub(crate) fn of(scene: &Scene<'_>) -> Vec<Reading> {
    let mut rivals = Vec::new();
    rivals.extend(cut_short(scene));
    lost_operator(scene, &mut rivals);
    lost_closing_quote(scene, &mut rivals);
    lost_opening_quote(scene, &mut rivals);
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
    // `value="">` is an empty attribute; with a `+` between the quotes it would have no value at all.
    if scene.code[..gap].ends_with("=\"") && scene.code[gap..].starts_with("\">") {
        return;
    }
    rivals.extend([" +", ",", ":", ";"].map(|joint| Reading::of(insert(gap, joint))));

    let is_own_name = scene.kind(error - 1) == Some(Kind::String)
        && scene.kind(error) == Some(Kind::Word)
        && !scene.code[..gap - 1].ends_with('=')
        && scene.names().is_live(scene.text(error), scene.text(error + 1) == ".");
    let next_string =
        (error..scene.line_tokens().end).find(|&at| scene.tokens[at].kind == Kind::String);
    if let Some(next_string) = next_string.filter(|_| is_own_name) {
        rivals.push(Reading::new(vec![
            insert(gap, " + "),
            insert(scene.tokens[next_string].start, " + "),
        ]));
    }
}

/// A string of the error's line has lost its closing quote.
fn lost_closing_quote(scene: &Scene<'_>, rivals: &mut Vec<Reading>) {
    let code = scene.code;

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
        // The text may start with a quote of the other kind, which then seemed to open this string.
        let other = if quote == "'" { "\"" } else { "'" };
        if code[token.start..scene.line.end].contains(other) {
            rivals.push(Reading::of(insert(token.start, other)));
        }
    }
}

/// A quote near the error may be the closing one of text whose opening quote is lost.
fn lost_opening_quote(scene: &Scene<'_>, rivals: &mut Vec<Reading>) {
    const MOST_TOKENS: usize = 40;
    let line = scene.line_tokens();
    let is_string = |at: &usize| scene.tokens[*at].kind == Kind::String;
    let after_error = (scene.error_token + 2..line.end).find(is_string);
    for string in scene.strings_before_error().into_iter().chain(after_error) {
        let start = scene.tokens[string].start;
        if !reads_as_code(scene, &scene.code[start + 1..scene.line.end]) {
            continue;
        }
        let quote = &scene.code[start..=start];
        for at in (line.start..string).rev().take_while(|at| !is_string(at)).take(MOST_TOKENS) {
            let token = scene.tokens[at];
            let text = token.text(scene.code);
            // Minified code needs no space between a keyword and a string.
            let keyword = ["case", "return", "from", "import", "typeof"]
                .into_iter()
                .find(|keyword| text.starts_with(keyword));
            let expects_operand = matches!(token.kind, Kind::Punctuation | Kind::Open(_));
            let place = keyword
                .map(|keyword| token.start + keyword.len())
                .or(expects_operand.then_some(token.end));
            let places = place.into_iter().chain(token.leads_line.then_some(token.start));
            rivals.extend(
                places
                    .filter(|&place| place <= scene.error)
                    .map(|place| Reading::of(insert(place, quote))),
            );
        }
    }
}

/// A quick look at whether `rest` could follow a string: its first tokens are closed, and no two
/// operands meet. It saves most trials.
pub(crate) fn reads_as_code(scene: &Scene<'_>, rest: &str) -> bool {
    const TOKENS: usize = 4;
    let mut after_operand = true;
    for token in Scanner::new(rest, false).take(TOKENS) {
        let is_operand = matches!(token.kind, Kind::Word | Kind::Number | Kind::String);
        let text = token.text(rest);
        let is_keyword = is_reserved_word(text) || matches!(text, "of" | "as" | "async" | "from");
        match token.kind {
            // What follows a brace may be template or JSX text.
            Kind::Close(Bracket::Curly) | Kind::Comment | Kind::Regex => return true,
            Kind::Punctuation if scene.grammar.has_jsx() && text == "<" => return true,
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
        // `name + ''s turn'` has an apostrophe, and `href="" + url` an attribute's quote.
        if !line[at + 2..].starts_with("s ") && !line[..at].ends_with('=') {
            rivals.push(Reading::of(remove(scene.line.start + at..scene.line.start + at + 1)));
        }
    }
}

fn lost_opener(scene: &Scene<'_>, rivals: &mut Vec<Reading>) {
    let Some(surplus) = sites::surplus(scene) else { return };
    for &site in &surplus.opener_sites {
        // Indentation tells an opener that ends a line from one that starts the next, so try both.
        let token = scene.tokens[site];
        let line_before = (token.leads_line && site > 0).then(|| scene.tokens[site - 1].end);
        for at in sites::seams(scene, site).into_iter().chain([token.start]).chain(line_before) {
            rivals.push(surplus.reading(scene, insert(at, surplus.bracket.opener())));
        }
    }
}

/// The bracket that is open at the error was doubled, or is of the wrong kind.
fn extra_or_wrong_opener(scene: &Scene<'_>, rivals: &mut Vec<Reading>) {
    let Some(opener) = scene.brackets.open_before(scene.error_token) else { return };
    let (Some(bracket), range) = (scene.bracket(opener), scene.tokens[opener].range()) else {
        return;
    };
    let sites = sites::lost_closer(scene).map_or(Vec::new(), |(_, sites)| sites);
    for site in sites.into_iter().filter(|&site| {
        scene.text(site) == bracket.opener() && scene.text(site + 1) == bracket.opener()
    }) {
        rivals.push(
            Reading::of(remove(scene.tokens[site].range()))
                .anchored_at(range.start)
                .pairing(bracket),
        );
    }
    let unmatched = scene.brackets.first_unmatched_closer().filter(|_| range.len() == 1);
    if let Some(other) =
        unmatched.and_then(|closer| scene.bracket(closer)).filter(|&other| other != bracket)
    {
        rivals.push(Reading::of(replace(range, other.opener())).pairing(other));
    }
}
