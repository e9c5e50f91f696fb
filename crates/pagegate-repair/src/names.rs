//! What the rest of a script says about its names. The script is broken, so this reads tokens,
//! not a tree, and knows no scopes: two variables of one name count as one.

use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};

use pagegate_syntax::scan::{self, Bracket, Kind};

use crate::evidence::platform;
use crate::scene::Scene;

#[derive(Debug, Default)]
pub(crate) struct Names<'a> {
    variables: HashMap<&'a str, Usage>,
    properties: HashMap<&'a str, Usage>,
    /// Some statement joins expressions with the comma operator.
    pub(crate) uses_comma_statements: bool,
    /// Some block belongs to no statement.
    pub(crate) uses_bare_blocks: bool,
    /// Some function returns a function, or some call's result is called.
    pub(crate) has_curried_functions: bool,
}

/// How one name is used.
#[derive(Debug, Default, Clone)]
pub(crate) struct Usage {
    pub(crate) count: usize,
    /// Uses right after a string, which are text that a quote fault has made look like code.
    pub(crate) as_text: usize,
    pub(crate) calls: usize,
    /// Uses that read a property or an element of it.
    pub(crate) dereferences: usize,
    /// It is given a number, counted or used in arithmetic.
    pub(crate) is_number: bool,
    /// It names a loop's element or a callback's first parameter, which can be anything.
    pub(crate) is_element: bool,
    /// It is given a literal, compared, or has a property that no function has.
    pub(crate) is_data: bool,
    /// The parameter counts of the functions that are defined under it.
    pub(crate) parameters: Option<RangeInclusive<usize>>,
    /// It is also bound to something whose parameters are unknown.
    pub(crate) is_rebound: bool,
    /// The argument counts of its calls away from the fault.
    pub(crate) arguments: Vec<usize>,
}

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

impl<'a> Names<'a> {
    pub(crate) fn of(scene: &Scene<'a>) -> Self {
        let mut names = Self::default();
        let faulty = faulty_tokens(scene);
        for at in (0..scene.tokens.len()).filter(|&at| scene.tokens[at].kind == Kind::Word) {
            let word = scene.text(at);
            let follows_dot = matches!(scene.text_before(at), "." | "?.");
            if !follows_dot && scan::is_reserved_word(word) {
                names.has_curried_functions |=
                    word == "return" && function_at(scene, at + 1).is_some();
                continue;
            }
            let is_key = scene.text(at + 1) == ":" && matches!(scene.text_before(at), "{" | ",");
            let is_property = follows_dot || is_key || is_method_definition(scene, at);
            let table = if is_property { &mut names.properties } else { &mut names.variables };
            observe(scene, at, is_key, &faulty, table.entry(word).or_default());
        }
        names.has_curried_functions |= (0..scene.tokens.len())
            .any(|at| scene.text(at) == "=>" && function_at(scene, at + 1).is_some());
        names.uses_bare_blocks = (1..scene.tokens.len()).any(|at| {
            scene.text(at) == "{"
                && scene.tokens[at].leads_line
                && (scene.text(at - 1) == ";"
                    || (scene.text(at - 1) == "}" && !scene.grammar.has_jsx()))
        });
        names.uses_comma_statements = has_comma_statement(scene, &faulty);
        names
    }

    pub(crate) fn variable(&self, name: &str) -> Option<&Usage> {
        self.variables.get(name)
    }

    pub(crate) fn property(&self, name: &str) -> Option<&Usage> {
        self.properties.get(name)
    }

    /// How often `word` stands in the script, as a variable or a property.
    pub(crate) fn count(&self, word: &str) -> usize {
        [self.variable(word), self.property(word)]
            .into_iter()
            .flatten()
            .map(|usage| usage.count)
            .sum()
    }

    /// Whether an expression that starts with `root`, and goes on to a property or not, reads
    /// something that exists: a variable that the script has elsewhere too, `this` or a global.
    pub(crate) fn is_live(&self, root: &str, has_property: bool) -> bool {
        self.variable(root).is_some_and(|usage| usage.count > usage.as_text)
            || (has_property && (root == "this" || platform::knows(root)))
    }

    /// Whether `word`, seen once at the fault, is also known from elsewhere.
    pub(crate) fn is_attested(&self, word: &str) -> bool {
        self.count(word) > 1 || scan::is_reserved_word(word) || platform::knows(word)
    }
}

/// The tokens whose brackets may be paired wrongly: from the bracket that is open at the error.
fn faulty_tokens(scene: &Scene<'_>) -> Range<usize> {
    let opener = scene.brackets.open_before(scene.error_token).filter(|&at| !scene.opens_block(at));
    let line = scene.line_tokens();
    opener.map_or(line.start, |at| at.saturating_sub(1).min(line.start))
        ..line.end.max(scene.error_token)
}

fn observe(scene: &Scene<'_>, at: usize, is_key: bool, faulty: &Range<usize>, usage: &mut Usage) {
    let (before, after) = (scene.text_before(at), scene.text(at + 1));
    usage.count += 1;
    usage.as_text += usize::from(
        scene.kind(at.wrapping_sub(1)) == Some(Kind::String) && !scene.tokens[at].leads_line,
    );
    let starts_parameters = before == "("
        && scene.brackets.partner(at - 1).is_some_and(|closer| {
            scene.text(closer + 1) == "=>" || scene.text_before(at - 1) == "function"
        });
    usage.is_element |= starts_parameters || matches!(after, "=>" | "of");
    if before == "function" || is_method_definition(scene, at) {
        if let Some(parameters) = parameters_at(scene, at + 1) {
            usage.define(parameters);
        }
        return;
    }
    match after {
        "(" => {
            usage.calls += 1;
            if !faulty.contains(&at) {
                usage.arguments.extend(list_at(scene, at + 1).map(|items| items.len()));
            }
        }
        "." | "?." | "[" => {
            usage.dereferences += 1;
            // A library's entry point is often a function with methods of its own, as `moment` is.
            let member = scene.text(at + 2);
            let is_own_method = scene.text(at + 3) == "(" && !platform::knows(member);
            let suits_function = is_own_method
                || matches!(member, "(" | "call" | "apply" | "bind" | "prototype" | "name");
            usage.is_data |= if after == "[" { !faulty.contains(&at) } else { !suits_function };
        }
        "=" | ":" if after == "=" || is_key => match function_at(scene, at + 2) {
            Some(parameters) => usage.define(parameters),
            None => {
                let value = at + 2 + usize::from(scene.text(at + 2) == "-");
                usage.is_rebound = true;
                usage.is_number |= scene.kind(value) == Some(Kind::Number)
                    || (scene.text(value) == "Math" && !faulty.contains(&at));
                usage.is_data |=
                    matches!(scene.kind(value), Some(Kind::String | Kind::TemplateStart))
                        || matches!(scene.text(value), "[" | "{" | "true" | "false" | "new");
            }
        },
        "++" | "--" | "-=" | "*=" | "/=" | "*" | "/" | "-" | "%" => usage.is_number = true,
        "+" | "+=" | "<" | ">" | "<=" | ">=" if !scene.grammar.has_types() => usage.is_data = true,
        _ => usage.is_number |= matches!(before, "*" | "/" | "-" | "%") && !faulty.contains(&at),
    }
}

/// `name(...) {` in a class or an object.
fn is_method_definition(scene: &Scene<'_>, at: usize) -> bool {
    scene.text(at + 1) == "("
        && matches!(scene.text_before(at), "{" | "}" | "," | ";" | "async" | "static")
        && scene.brackets.partner(at + 1).is_some_and(|closer| scene.text(closer + 1) == "{")
}

/// The parameter counts of the function expression that starts at `at`, if one does.
fn function_at(scene: &Scene<'_>, at: usize) -> Option<RangeInclusive<usize>> {
    match scene.text(at) {
        "async" if scene.text(at + 1) != "async" => function_at(scene, at + 1),
        "function" => parameters_at(scene, if scene.text(at + 1) == "(" { at + 1 } else { at + 2 }),
        "(" if scene.text(scene.brackets.partner(at)? + 1) == "=>" => parameters_at(scene, at),
        _ => (scene.kind(at) == Some(Kind::Word) && scene.text(at + 1) == "=>").then_some(1..=1),
    }
}

/// From the parameters that have no default to all of them.
fn parameters_at(scene: &Scene<'_>, opener: usize) -> Option<RangeInclusive<usize>> {
    let parameters = list_at(scene, opener)?;
    let is_optional =
        |first: usize| scene.text(first) == "..." || matches!(scene.text(first + 1), "=" | "?");
    let required = parameters.iter().take_while(|&&first| !is_optional(first)).count();
    let takes_any = parameters.last().is_some_and(|&first| scene.text(first) == "...");
    Some(required..=if takes_any { usize::MAX } else { parameters.len() })
}

/// The first token of each item in the round brackets that `opener` opens.
fn list_at(scene: &Scene<'_>, opener: usize) -> Option<Vec<usize>> {
    if scene.kind(opener)? != Kind::Open(Bracket::Round) {
        return None;
    }
    let closer = scene.brackets.partner(opener)?;
    let mut items = Vec::new();
    let mut at = opener + 1;
    while at < closer {
        if at == opener + 1
            || (scene.text(at - 1) == "," && scene.tokens[at - 1].kind == Kind::Punctuation)
        {
            items.push(at);
        }
        at = scene.brackets.partner(at).map_or(at, |partner| partner.max(at)) + 1;
    }
    Some(items)
}

/// Looks for `a(), b()` or `a = 1, b = 2` as a statement, outside declarations.
fn has_comma_statement(scene: &Scene<'_>, faulty: &Range<usize>) -> bool {
    // For each open bracket, whether a comma directly inside it would be the operator.
    let mut is_operator = vec![true];
    let mut in_block = vec![true];
    for (at, token) in scene.tokens.iter().enumerate().take_while(|&(at, _)| at < faulty.start) {
        let depth = in_block.len() - 1;
        match (token.kind, scene.text(at)) {
            (Kind::Open(_), _) => {
                in_block.push(scene.opens_block(at));
                is_operator.push(scene.opens_block(at));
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
    (faulty.end..scene.tokens.len()).any(|at| {
        scene.text(at) == ","
            && scene.text_before(at) == ")"
            && scene
                .brackets
                .open_before(at)
                .is_some_and(|opener| opener >= faulty.end && scene.opens_block(opener))
            && scene.text(at + 2) != "="
    })
}
