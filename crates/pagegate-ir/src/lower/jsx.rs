//! JSX, as the call of a library that it is compiled to.

use oxc_ast::ast::{
    JSXAttributeItem, JSXAttributeValue, JSXChild, JSXElement, JSXElementName, JSXExpression,
    JSXFragment, JSXMemberExpression, JSXMemberExpressionObject,
};
use oxc_span::GetSpan;

use super::Lowering;
use crate::{Kind, Member, Role};

impl Lowering<'_> {
    pub(super) fn jsx_element(&mut self, element: &JSXElement<'_>) {
        let tag = &element.opening_element;
        self.node(Kind::Element, element.span, |it| {
            match &tag.name {
                JSXElementName::IdentifierReference(name) => it.reference(name),
                JSXElementName::MemberExpression(member) => it.jsx_member(member),
                JSXElementName::ThisExpression(this) => it.leaf(Kind::This, this.span),
                other => it.leaf(Kind::Text, other.span()),
            }
            it.node(Kind::Object, tag.span, |it| {
                tag.attributes.iter().for_each(|attribute| it.jsx_attribute(attribute));
            });
            element.children.iter().for_each(|child| it.jsx_child(child));
        });
    }

    pub(super) fn jsx_fragment(&mut self, fragment: &JSXFragment<'_>) {
        self.node(Kind::Element, fragment.span, |it| {
            it.leaf(Kind::Primitive, fragment.span);
            it.leaf(Kind::Object, fragment.span);
            fragment.children.iter().for_each(|child| it.jsx_child(child));
        });
    }

    fn jsx_member(&mut self, member: &JSXMemberExpression<'_>) {
        let kind = Kind::Member { name_length: member.property.span.size(), is_optional: false };
        self.node(kind, member.span, |it| {
            it.with_role(Role::Base, |it| match &member.object {
                JSXMemberExpressionObject::IdentifierReference(name) => it.reference(name),
                JSXMemberExpressionObject::MemberExpression(inner) => it.jsx_member(inner),
                JSXMemberExpressionObject::ThisExpression(this) => it.leaf(Kind::This, this.span),
            });
        });
    }

    fn jsx_attribute(&mut self, attribute: &JSXAttributeItem<'_>) {
        let attribute = match attribute {
            JSXAttributeItem::Attribute(attribute) => attribute,
            JSXAttributeItem::SpreadAttribute(it) => {
                return self.values(Kind::Spread, it.span, [&it.argument]);
            }
        };
        self.node(Kind::Property(Member::Data), attribute.span, |it| {
            it.with_role(Role::Key, |it| it.leaf(Kind::Text, attribute.name.span()));
            match &attribute.value {
                Some(JSXAttributeValue::StringLiteral(text)) => {
                    it.leaf(Kind::EscapedText, text.span.shrink(1))
                }
                Some(JSXAttributeValue::ExpressionContainer(value)) => {
                    it.jsx_value(&value.expression)
                }
                Some(JSXAttributeValue::Element(element)) => it.jsx_element(element),
                Some(JSXAttributeValue::Fragment(fragment)) => it.jsx_fragment(fragment),
                None => it.leaf(Kind::Boolean(true), attribute.span),
            }
        });
    }

    fn jsx_child(&mut self, child: &JSXChild<'_>) {
        match child {
            JSXChild::Text(_) => {}
            JSXChild::Element(element) => self.jsx_element(element),
            JSXChild::Fragment(fragment) => self.jsx_fragment(fragment),
            JSXChild::ExpressionContainer(value) => self.jsx_value(&value.expression),
            JSXChild::Spread(spread) => self.value(&spread.expression),
        }
    }

    fn jsx_value(&mut self, value: &JSXExpression<'_>) {
        self.value_or_undefined(value.as_expression(), value.span());
    }
}
