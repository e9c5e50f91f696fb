//! What a declaration or an assignment writes to.

use oxc_ast::ast::{
    AssignmentTarget, AssignmentTargetMaybeDefault, AssignmentTargetProperty, AssignmentTargetRest,
    BindingPattern, BindingRestElement, Expression, SimpleAssignmentTarget,
};
use oxc_span::{GetSpan, Span};

use super::Lowering;
use crate::{Kind, Member, Role};

const PROPERTY: Kind = Kind::Property(Member::Data);

impl Lowering<'_> {
    pub(super) fn pattern(&mut self, pattern: &BindingPattern<'_>) {
        let span = pattern.span();
        match pattern {
            BindingPattern::BindingIdentifier(name) => {
                self.with_role(Role::Target, |it| it.declared_name(name));
            }
            BindingPattern::AssignmentPattern(default) => {
                self.with_default(Some(&default.right), span, |it| it.pattern(&default.left));
            }
            BindingPattern::ArrayPattern(array) => self.node(Kind::ArrayPattern, span, |it| {
                for element in &array.elements {
                    match element.as_binding_pattern() {
                        Some(element) => it.pattern(element),
                        None => it.leaf(Kind::Undefined, span),
                    }
                }
                it.rest_pattern(array.rest.as_deref());
            }),
            BindingPattern::ObjectPattern(object) => self.node(Kind::ObjectPattern, span, |it| {
                for property in &object.properties {
                    it.node(PROPERTY, property.span, |it| {
                        it.with_role(Role::Tested, |it| it.key(&property.key));
                        it.pattern(&property.value);
                    });
                }
                it.rest_pattern(object.rest.as_deref());
            }),
        }
    }

    pub(super) fn rest_pattern(&mut self, rest: Option<&BindingRestElement<'_>>) {
        if let Some(rest) = rest {
            self.node(Kind::Spread, rest.span, |it| it.pattern(&rest.argument));
        }
    }

    pub(super) fn with_default(
        &mut self,
        default: Option<&Expression<'_>>,
        span: Span,
        target: impl FnOnce(&mut Self),
    ) {
        let Some(default) = default else { return target(self) };
        self.node(Kind::Default, span, |it| {
            target(it);
            it.value(default);
        });
    }

    pub(super) fn target(&mut self, target: &AssignmentTarget<'_>) {
        let span = target.span();
        match target {
            AssignmentTarget::ArrayAssignmentTarget(array) => {
                self.node(Kind::ArrayPattern, span, |it| {
                    for element in &array.elements {
                        match element.as_assignment_target_maybe_default() {
                            Some(element) => it.target_with_default(element),
                            None => it.leaf(Kind::Undefined, span),
                        }
                    }
                    it.rest_target(array.rest.as_deref());
                })
            }
            AssignmentTarget::ObjectAssignmentTarget(object) => {
                self.node(Kind::ObjectPattern, span, |it| {
                    object.properties.iter().for_each(|property| it.property_target(property));
                    it.rest_target(object.rest.as_deref());
                });
            }
            simple => self.simple_target(simple.to_simple_assignment_target()),
        }
    }

    pub(super) fn simple_target(&mut self, target: &SimpleAssignmentTarget<'_>) {
        self.with_role(Role::Target, |it| match (target, target.as_member_expression()) {
            (SimpleAssignmentTarget::AssignmentTargetIdentifier(name), _) => it.reference(name),
            (_, Some(member)) => it.member(member),
            _ => it.leaf(Kind::Undefined, target.span()),
        });
    }

    fn property_target(&mut self, property: &AssignmentTargetProperty<'_>) {
        self.node(PROPERTY, property.span(), |it| match property {
            AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(short) => {
                it.text(short.binding.name, short.binding.span);
                it.with_default(short.init.as_ref(), short.span, |it| {
                    it.with_role(Role::Target, |it| it.reference(&short.binding));
                });
            }
            AssignmentTargetProperty::AssignmentTargetPropertyProperty(long) => {
                it.with_role(Role::Tested, |it| it.key(&long.name));
                it.target_with_default(&long.binding);
            }
        });
    }

    fn target_with_default(&mut self, target: &AssignmentTargetMaybeDefault<'_>) {
        match target {
            AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(with) => {
                self.with_default(Some(&with.init), with.span, |it| it.target(&with.binding));
            }
            plain => self.target(plain.to_assignment_target()),
        }
    }

    fn rest_target(&mut self, rest: Option<&AssignmentTargetRest<'_>>) {
        if let Some(rest) = rest {
            self.node(Kind::Spread, rest.span, |it| it.target(&rest.target));
        }
    }
}
