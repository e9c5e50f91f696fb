use oxc_ast::ast::{
    Declaration, ExportDefaultDeclarationKind, Expression, ForStatementInit, ForStatementLeft,
    Statement, SwitchStatement, VariableDeclaration,
};
use oxc_span::{GetSpan, Span};

use super::Lowering;
use crate::{Kind, Role};

impl Lowering<'_> {
    /// The statements of a script or a function.
    pub(super) fn body(&mut self, statements: &[Statement<'_>]) {
        for statement in statements {
            match statement {
                Statement::FunctionDeclaration(function) => self.hoisted(function),
                Statement::ExportDeclaration(export) => match &export.declaration {
                    Declaration::FunctionDeclaration(function) => self.hoisted(function),
                    other => self.declaration(other),
                },
                Statement::ExportDefaultDeclaration(export) => match &export.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(it) if it.id.is_some() => {
                        self.hoisted(it)
                    }
                    ExportDefaultDeclarationKind::ClassDeclaration(it) if it.id.is_some() => {
                        self.class(it)
                    }
                    unnamed => self.node(Kind::Opaque, export.span, |it| match unnamed {
                        ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                            it.function(function)
                        }
                        ExportDefaultDeclarationKind::ClassDeclaration(class) => it.class(class),
                        value => it.value_or_undefined(value.as_expression(), export.span),
                    }),
                },
                other => self.statement(other),
            }
        }
    }

    /// A block's functions can be called from its start.
    fn block(&mut self, statements: &[Statement<'_>], span: Span) {
        let is_function = |it: &&Statement<'_>| matches!(it, Statement::FunctionDeclaration(_));
        self.node(Kind::Block, span, |it| {
            statements.iter().filter(is_function).for_each(|statement| it.statement(statement));
            statements
                .iter()
                .filter(|it| !is_function(it))
                .for_each(|statement| it.statement(statement));
        });
    }

    fn statement(&mut self, statement: &Statement<'_>) {
        use Statement as S;
        let span = statement.span();
        match statement {
            S::ExpressionStatement(it) => self.value_as(Role::Dropped, &it.expression),
            S::BlockStatement(block) => self.block(&block.body, span),
            S::IfStatement(choice) => self.node(Kind::If, span, |it| {
                it.value_as(Role::Tested, &choice.test);
                it.statement(&choice.consequent);
                match &choice.alternate {
                    Some(alternate) => it.statement(alternate),
                    None => it.leaf(Kind::Undefined, span),
                }
            }),
            S::ForStatement(each) => self.node(Kind::Block, span, |it| {
                match &each.init {
                    Some(ForStatementInit::VariableDeclaration(names)) => it.variables(names),
                    Some(value) => it.value_as(Role::Dropped, value.to_expression()),
                    None => {}
                }
                it.repeat(true, span, each.test.as_ref(), &each.body, each.update.as_ref());
            }),
            S::WhileStatement(it) => self.repeat(true, span, Some(&it.test), &it.body, None),
            S::DoWhileStatement(it) => self.repeat(false, span, Some(&it.test), &it.body, None),
            S::ForInStatement(it) => self.for_each(true, span, &it.left, &it.right, &it.body),
            S::ForOfStatement(each) => self.node(Kind::Block, span, |it| {
                if each.r#await {
                    it.leaf(Kind::Await, span);
                }
                it.for_each(false, span, &each.left, &each.right, &each.body);
            }),
            S::SwitchStatement(switch) => self.switch(switch),
            S::ReturnStatement(back) => self.node(Kind::Return, span, |it| {
                it.with_role(Role::Returned, |it| {
                    it.value_or_undefined(back.argument.as_ref(), span)
                });
            }),
            S::BreakStatement(it) if it.label.is_none() => self.leaf(Kind::Break, span),
            S::ContinueStatement(it) if it.label.is_none() => self.leaf(Kind::Continue, span),
            S::BreakStatement(_) | S::ContinueStatement(_) => self.leaf(Kind::Jump, span),
            S::ThrowStatement(throw) => self.values(Kind::Throw, span, [&throw.argument]),
            S::LabeledStatement(labeled) => self.statement(&labeled.body),
            S::TryStatement(attempt) => self.node(Kind::Guarded, span, |it| {
                it.block(&attempt.block.body, span);
                if let Some(handler) = &attempt.handler {
                    handler.param.iter().for_each(|error| it.pattern(&error.pattern));
                    it.block(&handler.body.body, span);
                }
                attempt.finalizer.iter().for_each(|last| it.block(&last.body, span));
            }),
            S::WithStatement(with) => self.node(Kind::With, span, |it| {
                it.value(&with.object);
                it.statement(&with.body);
            }),
            _ => match statement.as_declaration() {
                Some(declaration) => self.declaration(declaration),
                None => self.leaf(Kind::Undefined, span),
            },
        }
    }

    fn declaration(&mut self, declaration: &Declaration<'_>) {
        let span = declaration.span();
        match declaration {
            Declaration::VariableDeclaration(names) => self.variables(names),
            Declaration::ClassDeclaration(class) => {
                self.with_role(Role::Dropped, |it| it.class(class))
            }
            // What its name holds, and from when, depends on the mode and on the names around it.
            Declaration::FunctionDeclaration(function) => self.node(Kind::Assign, span, |it| {
                it.with_role(Role::Target, |it| match &function.id {
                    Some(name) => it.name_in_block(name),
                    None => it.leaf(Kind::Undefined, span),
                });
                it.node(Kind::Opaque, span, |it| it.function(function));
            }),
            _ => self.leaf(Kind::Undefined, span),
        }
    }

    fn variables(&mut self, names: &VariableDeclaration<'_>) {
        let declare = |it: &mut Self| {
            for name in &names.declarations {
                if names.kind.is_var() && name.init.is_none() {
                    it.leaf(Kind::Undefined, name.span);
                    continue;
                }
                it.node(Kind::Declare, name.span, |it| {
                    it.pattern(&name.id);
                    it.value_or_undefined(name.init.as_ref(), name.span);
                });
            }
        };
        if names.declarations.len() == 1 {
            declare(self)
        } else {
            self.node(Kind::Block, names.span, declare)
        }
    }

    fn repeat(
        &mut self,
        tests_first: bool,
        span: Span,
        test: Option<&Expression<'_>>,
        body: &Statement<'_>,
        update: Option<&Expression<'_>>,
    ) {
        self.node(Kind::Loop { tests_first }, span, |it| {
            match test {
                Some(test) => it.value_as(Role::Tested, test),
                None => it.leaf(Kind::Boolean(true), span),
            }
            it.statement(body);
            it.with_role(Role::Dropped, |it| it.value_or_undefined(update, span));
        });
    }

    fn for_each(
        &mut self,
        takes_keys: bool,
        span: Span,
        target: &ForStatementLeft<'_>,
        collection: &Expression<'_>,
        body: &Statement<'_>,
    ) {
        self.node(Kind::ForEach { takes_keys }, span, |it| {
            let kind = if target.is_assignment_target() { Kind::Assign } else { Kind::Declare };
            it.node(kind, target.span(), |it| {
                match target {
                    ForStatementLeft::VariableDeclaration(names) => {
                        it.pattern(&names.declarations[0].id)
                    }
                    other => it.target(other.to_assignment_target()),
                }
                it.leaf(Kind::Opaque, span);
            });
            it.value(collection);
            it.statement(body);
        });
    }

    fn switch(&mut self, switch: &SwitchStatement<'_>) {
        // A function that one case declares can be called from every other.
        let mut statements = switch.cases.iter().flat_map(|case| &case.consequent);
        let has_function = statements.any(|it| matches!(it, Statement::FunctionDeclaration(_)));
        self.node(if has_function { Kind::Guarded } else { Kind::Block }, switch.span, |it| {
            it.node(Kind::Switch, switch.span, |it| {
                it.value_as(Role::Tested, &switch.discriminant);
                for case in &switch.cases {
                    it.node(Kind::Case { is_default: case.test.is_none() }, case.span, |it| {
                        it.with_role(Role::Tested, |it| {
                            it.value_or_undefined(case.test.as_ref(), case.span)
                        });
                        it.block(&case.consequent, case.span);
                    });
                }
            });
        });
    }
}
