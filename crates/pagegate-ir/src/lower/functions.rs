//! Functions and classes.

use oxc_ast::ast::{
    self, ArrowFunctionBody, ArrowFunctionExpression, Class, ClassElement, FormalParameters,
    MethodDefinitionKind,
};
use oxc_semantic::ScopeId;
use oxc_span::{GetSpan, Span};

use super::Lowering;
use crate::{Binding, Function, Kind, Member, Role};

impl Lowering<'_> {
    /// A declaration directly in a script or a function. Of two with one name, the last counts.
    pub(super) fn hoisted(&mut self, function: &ast::Function<'_>) {
        let index = self.program.functions.len() as u32;
        self.bind(function, Binding::Function(index));
        self.node(Kind::Hoisted, function.span, |it| it.function(function));
    }

    /// A function in a block may also replace a variable of its name around that block.
    pub(super) fn name_in_block(&mut self, name: &ast::BindingIdentifier<'_>) {
        let has_namesake = self.scoping.is_some_and(|scoping| {
            let (symbol, scope) = (name.symbol_id(), scoping.symbol_scope_id(name.symbol_id()));
            let outer =
                scoping.scope_parent_id(scope).and_then(|it| scoping.find_binding(it, name.name));
            outer.is_some() || !scoping.symbol_redeclarations(symbol).is_empty()
        });
        self.is_readable &= self.program.is_strict || !has_namesake;
        self.declared_name(name);
    }

    pub(super) fn function_expression(&mut self, function: &ast::Function<'_>) {
        self.bind(function, Binding::OwnName);
        self.function(function);
    }

    fn bind(&mut self, function: &ast::Function<'_>, binding: Binding) {
        if let Some(name) = &function.id {
            self.program.symbols[name.symbol_id().index()].binding = binding;
        }
    }

    pub(super) fn function(&mut self, function: &ast::Function<'_>) {
        let outer_uses_arguments = std::mem::take(&mut self.uses_arguments);
        let outer_uses_this = std::mem::take(&mut self.uses_this);
        let index = self.callable(function.span, function.scope_id(), &function.params, |it| {
            let body = function.body.as_ref().map_or(&[][..], |body| &body.statements);
            it.node(Kind::Block, function.span, |it| it.body(body));
        });
        let lowered = &mut self.program.functions[index];
        lowered.symbol = function.id.as_ref().map(|name| name.symbol_id().index() as u32);
        lowered.is_async = function.r#async;
        lowered.is_irregular = function.generator || self.uses_arguments;
        lowered.uses_this = self.uses_this;
        (self.uses_arguments, self.uses_this) = (outer_uses_arguments, outer_uses_this);
    }

    pub(super) fn arrow(&mut self, arrow: &ArrowFunctionExpression<'_>) {
        let index = self.callable(arrow.span, arrow.scope_id(), &arrow.params, |it| {
            it.node(Kind::Block, arrow.span, |it| match &arrow.body {
                ArrowFunctionBody::FunctionBody(body) => it.body(&body.statements),
                value => it.node(Kind::Return, value.span(), |it| {
                    it.value_as(Role::Returned, value.to_expression());
                }),
            });
        });
        let lowered = &mut self.program.functions[index];
        (lowered.is_arrow, lowered.is_async) = (true, arrow.r#async);
    }

    fn callable(
        &mut self,
        span: Span,
        scope: ScopeId,
        parameters: &FormalParameters<'_>,
        body: impl FnOnce(&mut Self),
    ) -> usize {
        let index = self.program.functions.len();
        self.program.functions.push(Function {
            node: self.program.nodes.len() as u32,
            scope: scope.index() as u32,
            slots: self.slots[scope.index()],
            symbol: None,
            is_arrow: false,
            is_async: false,
            uses_this: false,
            is_strict: self.scoping.is_some_and(|it| it.scope_flags(scope).is_strict_mode()),
            is_irregular: false,
        });
        self.node(Kind::Function(index as u32), span, |it| {
            it.node(Kind::ArrayPattern, parameters.span, |it| {
                for parameter in &parameters.items {
                    let default = parameter.initializer.as_deref();
                    it.with_default(default, parameter.span, |it| it.pattern(&parameter.pattern));
                }
                it.rest_pattern(parameters.rest.as_ref().map(|it| &it.rest));
            });
            body(it);
        });
        index
    }

    pub(super) fn class(&mut self, class: &Class<'_>) {
        self.node(Kind::Class, class.span, |it| {
            match &class.id {
                Some(name) => it.with_role(Role::Target, |it| it.declared_name(name)),
                None => it.leaf(Kind::Undefined, class.span),
            }
            it.value_or_undefined(class.heritage.as_ref().map(|it| &it.expression), class.span);
            class.body.body.iter().for_each(|element| it.class_element(element));
        });
    }

    fn class_element(&mut self, element: &ClassElement<'_>) {
        let span = element.span();
        match element {
            ClassElement::MethodDefinition(method) => {
                let member = match method.kind {
                    MethodDefinitionKind::Constructor => Member::Constructor,
                    MethodDefinitionKind::Method if method.r#static => Member::Static,
                    MethodDefinitionKind::Method => Member::Method,
                    _ if method.r#static => Member::StaticAccessor,
                    _ => Member::Accessor,
                };
                self.node(Kind::Property(member), span, |it| {
                    it.key(&method.key);
                    it.function(&method.value);
                });
            }
            ClassElement::PropertyDefinition(field) => {
                let member = if field.r#static { Member::Static } else { Member::Data };
                self.node(Kind::Property(member), span, |it| {
                    it.key(&field.key);
                    it.value_or_undefined(field.value.as_ref(), span);
                });
            }
            ClassElement::StaticBlock(block) => {
                self.node(Kind::Guarded, span, |it| it.body(&block.body))
            }
            ClassElement::AccessorProperty(_) | ClassElement::TSIndexSignature(_) => {
                self.is_readable = false
            }
        }
    }
}
