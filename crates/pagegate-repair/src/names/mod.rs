//! What the rest of a script says about its names. The script is broken, so this reads tokens,
//! not a tree, and knows no scopes: two variables of one name count as one.

mod observe;

use std::collections::HashMap;
use std::ops::RangeInclusive;

use pagegate_syntax::scan;

use crate::{Context, platform};

#[derive(Default)]
pub(crate) struct Names<'a> {
    /// Knows the names of the page's other scripts.
    page: Option<&'a dyn Context>,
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
    /// It names a loop's element or a callback's parameter, which can be anything.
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

impl Names<'_> {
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
    /// something that exists: a variable that the page has elsewhere too, `this` or a global.
    pub(crate) fn is_live(&self, root: &str, has_property: bool) -> bool {
        self.variable(root).is_some_and(|usage| usage.count > usage.as_text)
            || (has_property && (root == "this" || platform::knows(root)))
            || self.is_on_page(root)
    }

    /// Whether `word`, seen once at the fault, is also known from elsewhere.
    pub(crate) fn is_attested(&self, word: &str) -> bool {
        self.count(word) > 1
            || scan::is_reserved_word(word)
            || platform::knows(word)
            || self.is_on_page(word)
    }

    /// Whether `word`, which does not stand at the fault, is known.
    pub(crate) fn knows(&self, word: &str) -> bool {
        self.count(word) > 0 || self.is_attested(word)
    }

    pub(crate) fn is_on_page(&self, name: &str) -> bool {
        self.page.is_some_and(|page| page.declares(name))
    }
}
