//! Regroups `a + b + c + ...`, which the parser reads in a loop and every visitor by recursion.
//!
//! Generated data is joined in sums of thousands of terms. A browser runs those, and a WebAssembly
//! engine has no stack to visit them. Elsewhere there is stack enough, and this pass is saved.

use std::mem::swap;

use oxc_ast::ast::{BinaryExpression, BinaryOperator, Expression, Program};
use oxc_ast_visit::VisitMut;
use oxc_span::GetSpan;

const MOST_TERMS: usize = 1000;

/// The terms keep their order, and the sum its type.
pub(super) fn regroup(program: &mut Program<'_>) {
    if memchr::memchr_iter(b'+', program.source_text.as_bytes()).count() >= MOST_TERMS {
        Regrouper.visit_program(program);
    }
}

struct Regrouper;

impl<'a> VisitMut<'a> for Regrouper {
    fn visit_binary_expression(&mut self, sum: &mut BinaryExpression<'a>) {
        let terms = |sum: &BinaryExpression<'a>| {
            let sums = std::iter::successors(Some(sum), |it| match &it.left {
                Expression::BinaryExpression(left) => Some(left),
                _ => None,
            });
            sums.take_while(|it| it.operator == BinaryOperator::Addition).take(MOST_TERMS).count()
        };
        while terms(sum) == MOST_TERMS {
            halve(sum);
        }
        let mut link = sum;
        loop {
            self.visit_expression(&mut link.right);
            let is_sum = link.operator == BinaryOperator::Addition;
            match (&mut link.left, is_sum) {
                (Expression::BinaryExpression(left), true) => link = left,
                (first, _) => return self.visit_expression(first),
            }
        }
    }
}

/// Turns each `(a + b) + c` down the left side into `a + (b + c)`.
fn halve(mut outer: &mut BinaryExpression<'_>) {
    while let Expression::BinaryExpression(inner) = &mut outer.left
        && [outer.operator, inner.operator] == [BinaryOperator::Addition; 2]
    {
        let inner = &mut **inner;
        swap(&mut inner.left, &mut inner.right);
        swap(&mut inner.right, &mut outer.right);
        inner.span = inner.left.span().merge(inner.right.span());
        swap(&mut outer.left, &mut outer.right);
        let Expression::BinaryExpression(next) = &mut outer.left else { return };
        outer = next;
    }
}
