//! Gathers a broken script's [`Names`].

use std::ops::{Range, RangeInclusive};

use pagegate_syntax::scan::{self, Bracket, Kind};

use super::{Names, Usage};
use crate::broken_script::BrokenScript;
use crate::platform;

impl Usage {
    fn define(&mut self, parameters: RangeInclusive<usize>) {
        self.parameters = Some(match self.parameters.take() {
            Some(known) => {
                *known.start().min(parameters.start())..=*known.end().max(parameters.end())
            }
            None => parameters,
        });
    }
}

impl<'a> BrokenScript<'a> {
    pub(crate) fn names(&self) -> &Names<'a> {
        self.names.get_or_init(|| Names::of(self))
    }
}

impl<'a> Names<'a> {
    fn of(broken: &BrokenScript<'a>) -> Self {
        let mut names = Self { page: Some(broken.context), ..Self::default() };
        let faulty = faulty_tokens(broken);
        for at in (0..broken.tokens.len()).filter(|&at| broken.tokens[at].kind == Kind::Word) {
            let word = broken.text(at);
            let follows_dot = matches!(broken.text_before(at), "." | "?.");
            if !follows_dot && scan::is_reserved_word(word) {
                names.has_curried_functions |=
                    word == "return" && function_at(broken, at + 1).is_some();
                continue;
            }
            let is_key = broken.text(at + 1) == ":" && matches!(broken.text_before(at), "{" | ",");
            let is_property = follows_dot || is_key || is_method_definition(broken, at);
            let table = if is_property { &mut names.properties } else { &mut names.variables };
            observe(broken, at, is_key, &faulty, table.entry(word).or_default());
        }
        names.has_curried_functions |= (0..broken.tokens.len())
            .any(|at| broken.text(at) == "=>" && function_at(broken, at + 1).is_some());
        names.uses_bare_blocks = (1..broken.tokens.len()).any(|at| {
            broken.text(at) == "{"
                && broken.tokens[at].leads_line
                && (broken.text(at - 1) == ";"
                    || (broken.text(at - 1) == "}" && !broken.grammar.has_jsx()))
        });
        names.uses_comma_statements = has_comma_statement(broken, &faulty);
        names
    }
}

/// The tokens whose brackets may be paired wrongly: from the bracket that is open at the error.
fn faulty_tokens(broken: &BrokenScript<'_>) -> Range<usize> {
    let opener =
        broken.brackets.open_before(broken.error_token).filter(|&at| !broken.opens_block(at));
    let line = broken.line_tokens();
    opener.map_or(line.start, |at| at.saturating_sub(1).min(line.start))
        ..line.end.max(broken.error_token)
}

fn observe(
    broken: &BrokenScript<'_>,
    at: usize,
    is_key: bool,
    faulty: &Range<usize>,
    usage: &mut Usage,
) {
    let (before, after) = (broken.text_before(at), broken.text(at + 1));
    usage.count += 1;
    usage.as_text += usize::from(
        broken.kind(at.wrapping_sub(1)) == Some(Kind::String) && !broken.tokens[at].leads_line,
    );
    let starts_parameters = before == "("
        && broken.brackets.partner(at - 1).is_some_and(|closer| {
            broken.text(closer + 1) == "=>" || broken.text_before(at - 1) == "function"
        });
    let is_of_arrow = || {
        let list =
            broken.brackets.open_before(at).and_then(|opener| broken.brackets.partner(opener));
        list.is_some_and(|closer| broken.text(closer + 1) == "=>")
    };
    usage.is_element |=
        (before == "," && is_of_arrow()) || starts_parameters || matches!(after, "=>" | "of");
    if before == "function" || is_method_definition(broken, at) {
        if let Some(parameters) = parameters_at(broken, at + 1) {
            usage.define(parameters);
        }
        return;
    }
    match after {
        "(" => {
            usage.calls += 1;
            if !faulty.contains(&at) {
                usage.arguments.extend(list_at(broken, at + 1).map(|items| items.len()));
            }
        }
        "." | "?." | "[" => {
            usage.dereferences += 1;
            // A library's entry point is often a function with methods of its own, as `moment` is.
            let member = broken.text(at + 2);
            let is_own_method = broken.text(at + 3) == "(" && !platform::knows(member);
            let suits_function = is_own_method
                || matches!(member, "(" | "call" | "apply" | "bind" | "prototype" | "name");
            usage.is_data |= if after == "[" { !faulty.contains(&at) } else { !suits_function };
        }
        "=" | ":" if after == "=" || is_key => match function_at(broken, at + 2) {
            Some(parameters) => usage.define(parameters),
            None => {
                let value = at + 2 + usize::from(broken.text(at + 2) == "-");
                usage.is_rebound = true;
                usage.is_number |= broken.kind(value) == Some(Kind::Number)
                    || (broken.text(value) == "Math" && !faulty.contains(&at));
                usage.is_data |=
                    matches!(broken.kind(value), Some(Kind::String | Kind::TemplateStart))
                        || matches!(broken.text(value), "[" | "{" | "true" | "false" | "new");
            }
        },
        "++" | "--" | "-=" | "*=" | "/=" | "*" | "/" | "-" | "%" => usage.is_number = true,
        "+" | "+=" | "<" | ">" | "<=" | ">=" if !broken.grammar.has_types() => usage.is_data = true,
        _ => usage.is_number |= matches!(before, "*" | "/" | "-" | "%") && !faulty.contains(&at),
    }
}

/// `name(...) {` in a class or an object.
fn is_method_definition(broken: &BrokenScript<'_>, at: usize) -> bool {
    broken.text(at + 1) == "("
        && matches!(broken.text_before(at), "{" | "}" | "," | ";" | "async" | "static")
        && broken.brackets.partner(at + 1).is_some_and(|closer| broken.text(closer + 1) == "{")
}

/// The parameter counts of the function expression that starts at `at`, if one does.
fn function_at(broken: &BrokenScript<'_>, at: usize) -> Option<RangeInclusive<usize>> {
    match broken.text(at) {
        "async" if broken.text(at + 1) != "async" => function_at(broken, at + 1),
        "function" => {
            parameters_at(broken, if broken.text(at + 1) == "(" { at + 1 } else { at + 2 })
        }
        "(" if broken.text(broken.brackets.partner(at)? + 1) == "=>" => parameters_at(broken, at),
        _ => (broken.kind(at) == Some(Kind::Word) && broken.text(at + 1) == "=>").then_some(1..=1),
    }
}

/// From the parameters that have no default to all of them.
fn parameters_at(broken: &BrokenScript<'_>, opener: usize) -> Option<RangeInclusive<usize>> {
    let parameters = list_at(broken, opener)?;
    let is_optional =
        |first: usize| broken.text(first) == "..." || matches!(broken.text(first + 1), "=" | "?");
    let required = parameters.iter().take_while(|&&first| !is_optional(first)).count();
    let takes_any = parameters.last().is_some_and(|&first| broken.text(first) == "...");
    Some(required..=if takes_any { usize::MAX } else { parameters.len() })
}

/// The first token of each item in the round brackets that `opener` opens.
fn list_at(broken: &BrokenScript<'_>, opener: usize) -> Option<Vec<usize>> {
    if broken.kind(opener)? != Kind::Open(Bracket::Round) {
        return None;
    }
    let closer = broken.brackets.partner(opener)?;
    let mut items = Vec::new();
    let mut at = opener + 1;
    while at < closer {
        if at == opener + 1
            || (broken.text(at - 1) == "," && broken.tokens[at - 1].kind == Kind::Punctuation)
        {
            items.push(at);
        }
        at = broken.brackets.partner(at).map_or(at, |partner| partner.max(at)) + 1;
    }
    Some(items)
}

/// Looks for `a(), b()` or `a = 1, b = 2` as a statement, outside declarations.
fn has_comma_statement(broken: &BrokenScript<'_>, faulty: &Range<usize>) -> bool {
    // For each open bracket, whether a comma directly inside it would be the operator.
    let mut is_operator = vec![true];
    let mut in_block = vec![true];
    for (at, token) in broken.tokens.iter().enumerate().take_while(|&(at, _)| at < faulty.start) {
        let depth = in_block.len() - 1;
        match (token.kind, broken.text(at)) {
            (Kind::Open(_), _) => {
                in_block.push(broken.opens_block(at));
                is_operator.push(broken.opens_block(at));
            }
            (Kind::Close(_), _) if depth > 0 => {
                in_block.pop();
                is_operator.pop();
            }
            (Kind::Word, "var" | "let" | "const" | "import") => is_operator[depth] = false,
            (Kind::Punctuation, ";") => is_operator[depth] = in_block[depth],
            (Kind::Punctuation, ",") if is_operator[depth] => return true,
            _ => {}
        }
    }
    // After the fault the nesting is not known, so only the plainest form counts.
    (faulty.end..broken.tokens.len()).any(|at| {
        broken.text(at) == ","
            && broken.text_before(at) == ")"
            && broken
                .brackets
                .open_before(at)
                .is_some_and(|opener| opener >= faulty.end && broken.opens_block(opener))
            && broken.text(at + 2) != "="
    })
}
