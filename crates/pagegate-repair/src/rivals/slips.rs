//! Slips of one token that no rule repairs.

use pagegate_syntax::scan::{Bracket, Kind, Scanner, is_reserved_word};

use crate::broken_script::BrokenScript;
use crate::finding::Objection;
use crate::reading::{EditKind, Reading, insert, remove, replace};
use crate::sites;

pub(crate) fn of(broken: &BrokenScript<'_>) -> Vec<Reading> {
    let mut rivals = Vec::new();
    rivals.extend(cut_short(broken));
    lost_operator(broken, &mut rivals);
    lost_closing_quote(broken, &mut rivals);
    lost_opening_quote(broken, &mut rivals);
    doubled_quote(broken, &mut rivals);
    if broken.may_be_bracket_fault() {
        lost_opener(broken, &mut rivals);
        extra_or_wrong_opener(broken, &mut rivals);
    }
    rivals
}

/// The output stopped early: the parser ran into the end with brackets open.
fn cut_short(broken: &BrokenScript<'_>) -> Option<Reading> {
    let outer = broken
        .brackets
        .open_before(broken.tokens.len())
        .filter(|_| broken.error_token == broken.tokens.len())?;
    let open: Vec<usize> =
        std::iter::successors(Some(outer), |&opener| broken.brackets.open_before(opener)).collect();
    let closers: String =
        open.iter().filter_map(|&opener| broken.bracket(opener)).map(Bracket::closer).collect();
    let reading = Reading::of(insert(broken.tokens.last()?.end, &closers))
        .anchored_at(broken.tokens[*open.last()?].start);
    Some(reading.of_kind(EditKind::CutShort))
}

/// A `+`, comma or other joint is missing just before the error, or around a name between two strings.
fn lost_operator(broken: &BrokenScript<'_>, rivals: &mut Vec<Reading>) {
    let error = broken.error_token;
    if error == 0 || error == broken.tokens.len() {
        return;
    }
    let gap = broken.tokens[error - 1].end;
    // `value="">` is an empty attribute; with a `+` between the quotes it would have no value at all.
    if broken.code[..gap].ends_with("=\"") && broken.code[gap..].starts_with("\">") {
        return;
    }
    let halves = [broken.text(error - 1), broken.text(error)];
    let is_split_name = broken.kind(error - 1) == Some(Kind::Word)
        && broken.names().knows(&halves.concat())
        && !halves
            .iter()
            .all(|half| broken.names().is_attested(half) || half.parse::<u32>().is_ok());
    let joined_by =
        |joint| Reading::of(insert(gap, joint)).ruled_out_if(is_split_name, Objection::UnknownName);
    // The likeliest first: a `+` joins text to a value, or stands outside any list.
    let is_string = |at| broken.kind(at) == Some(Kind::String);
    let in_list = broken.brackets.open_before(error).is_some_and(|it| !broken.opens_block(it));
    let is_sum = !in_list || is_string(error - 1) != is_string(error);
    rivals.extend(if is_sum { [" +", ",", ";"] } else { [",", " +", ";"] }.map(joined_by));
    let is_operator = [" - ", " + "].iter().any(|spaced| broken.code[gap..].starts_with(spaced));
    rivals.push(joined_by(":").ruled_out_if(is_operator, Objection::SpacedSign));

    let is_own_name = broken.kind(error - 1) == Some(Kind::String)
        && broken.kind(error) == Some(Kind::Word)
        && !broken.code[..gap - 1].ends_with('=')
        && broken.names().is_live(broken.text(error), broken.text(error + 1) == ".");
    let next_string =
        (error..broken.line_tokens().end).find(|&at| broken.tokens[at].kind == Kind::String);
    if let Some(next_string) = next_string.filter(|_| is_own_name) {
        rivals.push(Reading::new(vec![
            insert(gap, " + "),
            insert(broken.tokens[next_string].start, " + "),
        ]));
    }
}

/// A string of the error's line has lost its closing quote.
fn lost_closing_quote(broken: &BrokenScript<'_>, rivals: &mut Vec<Reading>) {
    let code = broken.code;

    for string in broken.strings_before_error() {
        let token = broken.tokens[string];
        let quote = &code[token.start..=token.start];
        let end = token.end.min(broken.line.end);
        let inside = code[token.start..end].char_indices().skip(1).map(|(at, _)| token.start + at);
        for at in inside.chain([end]) {
            let rest = &code[at..broken.line.end];
            // Spaces could go to either side; the text keeps them, since that hides no quote.
            let ends_text = rest.is_empty()
                || rest
                    .starts_with(['+', ',', ';', ')', ']', '}', ':', '.', '?', '=', '!', '|', '&']);
            if ends_text && reads_as_code(broken, rest) {
                rivals.push(Reading::of(insert(at, quote)).anchored_at(token.start));
            }
        }
        // The text may start with a quote of the other kind, which then seemed to open this string.
        let other = if quote == "'" { "\"" } else { "'" };
        if code[token.start..broken.line.end].contains(other) {
            rivals.push(Reading::of(insert(token.start, other)));
        }
    }
}

/// A quote near the error may be the closing one of text whose opening quote is lost.
fn lost_opening_quote(broken: &BrokenScript<'_>, rivals: &mut Vec<Reading>) {
    const MOST_TOKENS: usize = 40;
    let line = broken.line_tokens();
    let is_string = |at: &usize| broken.tokens[*at].kind == Kind::String;
    let after_error = (broken.error_token + 2..line.end).find(is_string);
    for string in broken.strings_before_error().into_iter().chain(after_error) {
        let start = broken.tokens[string].start;
        if !reads_as_code(broken, &broken.code[start + 1..broken.line.end]) {
            continue;
        }
        let quote = &broken.code[start..=start];
        for at in (line.start..string).rev().take_while(|at| !is_string(at)).take(MOST_TOKENS) {
            let token = broken.tokens[at];
            let text = token.text(broken.code);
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
                    .filter(|&place| place <= broken.error)
                    .map(|place| Reading::of(insert(place, quote))),
            );
        }
    }
}

/// A quick look at whether `rest` could follow a string: its first tokens are closed, and no two
/// operands meet. It saves most trials.
pub(crate) fn reads_as_code(broken: &BrokenScript<'_>, rest: &str) -> bool {
    const TOKENS: usize = 4;
    let mut after_operand = true;
    for token in Scanner::new(rest, false).take(TOKENS) {
        let is_operand = matches!(token.kind, Kind::Word | Kind::Number | Kind::String);
        let text = token.text(rest);
        let is_keyword = is_reserved_word(text) || matches!(text, "of" | "as" | "async" | "from");
        match token.kind {
            // What follows a brace may be template or JSX text.
            Kind::Close(Bracket::Curly) | Kind::Comment | Kind::Regex => return true,
            Kind::Punctuation if broken.grammar.has_jsx() && text == "<" => return true,
            Kind::Stray => return false,
            _ if is_operand && after_operand && !is_keyword => return false,
            _ => after_operand = is_operand && !is_keyword,
        }
    }
    true
}

/// `'text''`: one of two quotes that meet is too many.
fn doubled_quote(broken: &BrokenScript<'_>, rivals: &mut Vec<Reading>) {
    let line = &broken.code[broken.line.clone()];
    for (at, _) in line.match_indices("''").chain(line.match_indices("\"\"")) {
        // `name + ''s turn'` has an apostrophe, and `href="" + url` an attribute's quote.
        if !line[at + 2..].starts_with("s ") && !line[..at].ends_with('=') {
            rivals.push(Reading::of(remove(broken.line.start + at..broken.line.start + at + 1)));
        }
    }
}

fn lost_opener(broken: &BrokenScript<'_>, rivals: &mut Vec<Reading>) {
    let Some(surplus) = sites::surplus(broken) else { return };
    for &site in &surplus.opener_sites {
        // Indentation tells an opener that ends a line from one that starts the next, so try both.
        let token = broken.tokens[site];
        let line_before = (token.leads_line && site > 0).then(|| broken.tokens[site - 1].end);
        for at in sites::seams(broken, site).into_iter().chain([token.start]).chain(line_before) {
            rivals.push(surplus.reading(broken, insert(at, surplus.bracket.opener())));
        }
    }
}

/// The bracket that is open at the error was doubled, or is of the wrong kind.
fn extra_or_wrong_opener(broken: &BrokenScript<'_>, rivals: &mut Vec<Reading>) {
    let Some(opener) = broken.brackets.open_before(broken.error_token) else { return };
    let (Some(bracket), range) = (broken.bracket(opener), broken.tokens[opener].range()) else {
        return;
    };
    let sites = sites::lost_closer(broken).map_or(Vec::new(), |(_, sites)| sites);
    for site in sites.into_iter().filter(|&site| {
        broken.text(site) == bracket.opener() && broken.text(site + 1) == bracket.opener()
    }) {
        rivals.push(
            Reading::of(remove(broken.tokens[site].range()))
                .anchored_at(range.start)
                .pairing(bracket),
        );
    }
    let unmatched = broken.brackets.first_unmatched_closer().filter(|_| range.len() == 1);
    if let Some(other) =
        unmatched.and_then(|closer| broken.bracket(closer)).filter(|&other| other != bracket)
    {
        rivals.push(Reading::of(replace(range, other.opener())).pairing(other));
    }
}
