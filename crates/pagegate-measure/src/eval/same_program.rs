//! Whether two pages mean the same, which is how a repair is scored.

use oxc_allocator::{Allocator, CloneIn, TakeIn};
use oxc_ast::ast::{
    ArrowFunctionExpression, Directive, Expression, Function, Program, TemplateElement,
};
use oxc_ast_visit::{VisitMut, walk_mut};
use oxc_semantic::ScopeFlags;
use oxc_span::ContentEq;
use pagegate_syntax::{Grammar, Markup, with_program};

/// Whether the pages have equal markup and scripts with equal syntax trees. Spacing, comments,
/// redundant parentheses and the choice of quote or escape make no difference.
pub(crate) fn same_program(page_a: &str, page_b: &str) -> bool {
    let (a, b) = (Markup::parse(page_a), Markup::parse(page_b));
    a.scripts().len() == b.scripts().len()
        && markup(page_a, &a) == markup(page_b, &b)
        && a.scripts().iter().zip(b.scripts()).all(|(a, b)| {
            a.grammar == b.grammar
                && same_code(a.code(page_a).as_str(), b.code(page_b).as_str(), a.grammar)
        })
}

/// [`same_program`] for two scripts.
pub(crate) fn same_code(a: &str, b: &str, grammar: Grammar) -> bool {
    if a == b {
        return true;
    }
    if grammar == Grammar::ImportMap {
        let json = |code| serde_json::from_str::<serde_json::Value>(code).ok();
        return json(a).is_some_and(|a| Some(a) == json(b));
    }
    let allocator = Allocator::default();
    let compared = with_program(a, grammar, |a| {
        with_program(b, grammar, |b| {
            let (a, b) = (normalized(a, &allocator), normalized(b, &allocator));
            a.directives.content_eq(&b.directives) && a.body.content_eq(&b.body)
        })
    });
    compared == Ok(Ok(true))
}

/// Everything outside the scripts, without white space.
fn markup(text: &str, page: &Markup) -> String {
    let mut kept = String::new();
    let mut start = 0;
    let script_ranges = page.scripts().iter().map(|script| script.range.clone());
    for range in script_ranges.chain(std::iter::once(text.len()..text.len())) {
        kept.extend(text.get(start..range.start).unwrap_or_default().split_whitespace());
        start = range.end;
    }
    kept
}

fn normalized<'a>(program: &Program<'_>, allocator: &'a Allocator) -> Program<'a> {
    let mut program = program.clone_in(allocator);
    Normalizer { allocator }.visit_program(&mut program);
    program
}

/// Erases what the tree records of how the code was spelled.
struct Normalizer<'a> {
    allocator: &'a Allocator,
}

impl<'a> VisitMut<'a> for Normalizer<'a> {
    fn visit_expression(&mut self, expression: &mut Expression<'a>) {
        while let Expression::ParenthesizedExpression(outer) = expression {
            *expression = outer.expression.take_in(&self.allocator);
        }
        walk_mut::walk_expression(self, expression);
    }

    fn visit_function(&mut self, function: &mut Function<'a>, flags: ScopeFlags) {
        function.pife = false;
        walk_mut::walk_function(self, function, flags);
    }

    fn visit_arrow_function_expression(&mut self, arrow: &mut ArrowFunctionExpression<'a>) {
        arrow.pife = false;
        walk_mut::walk_arrow_function_expression(self, arrow);
    }

    fn visit_template_element(&mut self, element: &mut TemplateElement<'a>) {
        let cooked = element.value.cooked.and_then(|it| it.as_arena_str());
        element.value.raw = cooked.unwrap_or(element.value.raw);
    }

    fn visit_directive(&mut self, directive: &mut Directive<'a>) {
        directive.directive =
            directive.expression.value.as_arena_str().unwrap_or(directive.directive);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn same(a: &str, b: &str) -> bool {
        same_program(&format!("<script>{a}</script>"), &format!("<script>{b}</script>"))
    }

    #[test]
    fn spelling_makes_no_difference() {
        assert!(same(r#"f('it\'s', (1 + 2), `<\/b>`)"#, r#"f("it's",1+2,`</b>`); // done"#));
        assert!(same("a = (function () {}), (() => 1)", "a = function () {}, () => 1"));
    }

    #[test]
    fn meaning_does() {
        assert!(!same("(a + b) * c", "a + b * c"));
        assert!(!same("(a?.b).c", "a?.b.c"));
        assert!(!same("f('a ')", "f('a')"));
        assert!(!same("f(", "f( "));
        assert!(!same_program("<p>a</p>", "<p>b</p>"));
    }
}
