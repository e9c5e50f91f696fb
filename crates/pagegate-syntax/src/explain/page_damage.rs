//! Pages that seem to be cut off, and that writing the rest would not mend.

use pagegate_contract::DiagnosticCode;

use crate::Fault;

/// A page that is all there, but ends in `html>`: something took the `</` from its end tags.
pub(super) fn lost_slashes(file: usize, text: &str) -> Option<Fault> {
    const MOST_LABELS: usize = 60;
    text.trim_end()
        .strip_suffix("html>")
        .filter(|before| before.ends_with(|it: char| it.is_whitespace() || it == '>'))?;
    let mut open: Vec<&str> = Vec::new();
    let (mut bare, mut is_in_tag) = (Vec::new(), false);
    for (at, sign) in text.match_indices(['<', '>']) {
        let name = text[at + 1..]
            .trim_start_matches('/')
            .split(|it: char| !it.is_ascii_alphanumeric())
            .next()
            .unwrap_or_default();
        let mut innermost = open.iter().enumerate().rev().take(8);
        let closed = match sign {
            "<" if text[at + 1..].starts_with('/') => innermost.find(|(_, it)| **it == name),
            ">" if !is_in_tag => innermost
                .find(|(_, it)| text[..at].ends_with(**it))
                .inspect(|(_, it)| bare.push(at - it.len()..at + 1)),
            _ => None,
        };
        open.truncate(closed.map_or(usize::MAX, |(index, _)| index));
        is_in_tag = sign == "<" && !name.is_empty();
        let is_void = matches!(name, "meta" | "link" | "input" | "br" | "hr" | "img");
        open.extend((is_in_tag && !is_void && !text[at + 1..].starts_with('/')).then_some(name));
    }
    let message =
        format!("{} end tags have lost their `</`, so their elements never end", bare.len());
    let mut bare = bare.into_iter();
    let fault = Fault::new(file, DiagnosticCode::HtmlUnclosedElement, bare.next()?, message);
    let fault = bare.take(MOST_LABELS).fold(fault, |fault, tag| fault.label(tag, "here too"));
    Some(fault.hint("Put `</` before each of these names, as in `</title>`."))
}

/// A model that repeats itself until it is stopped has no rest to write.
pub(super) fn repetition(file: usize, text: &str) -> Option<Fault> {
    const LONGEST_PERIOD: usize = 2000;
    const FEWEST_BYTES: usize = 1000;
    const FEWEST_TIMES: usize = 8;
    let bytes = text.trim_end().as_bytes();
    let repeated = |period: usize| {
        let pairs = bytes.iter().rev().zip(bytes.iter().rev().skip(period));
        // A loop may count as it goes. Rows of nothing but numbers are data.
        let is_prose = bytes[bytes.len() - period..]
            .iter()
            .take(60)
            .filter(|it| it.is_ascii_alphabetic())
            .count()
            > 20;
        let is_alike =
            |(a, b): &(&u8, &u8)| a == b || is_prose && a.is_ascii_digit() && b.is_ascii_digit();
        period + pairs.take_while(is_alike).count()
    };
    let mut periods = (1..LONGEST_PERIOD.min(bytes.len() / FEWEST_TIMES))
        .map(|period| (period, repeated(period)));
    let (period, length) =
        periods.find(|&(period, length)| length >= FEWEST_BYTES.max(FEWEST_TIMES * period))?;
    let (start, end) = (text.ceil_char_boundary(bytes.len() - length + period), bytes.len());
    let message = format!(
        "from here on the page repeats itself {} times, until it is cut off",
        length / period
    );
    let fault = Fault::new(file, DiagnosticCode::HtmlCutOff, start..start, message)
        .label(end..end, "the page ends here");
    Some(fault.hint("Do not go on with the repetition. Delete it, let a loop in the code make any such data, and then finish the page."))
}
