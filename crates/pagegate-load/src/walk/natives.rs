//! The few functions of the browser and the language whose effect the walk knows.

use pagegate_platform::Shape;

use super::calls::Call;
use super::heap::Callable;
use super::host::HostId;
use super::value::LONGEST_TEXT;
use super::{Step, Value, Walk};
use crate::page::Presence;

/// For the further elements of an array, a callback only may run.
const MOST_CALLBACKS: usize = 8;

impl<'a> Walk<'a> {
    pub(super) fn call_native(&mut self, owner: HostId, name: &'a str, call: Call<'a>) -> Step<'a> {
        let shape = self.hosts.shape(owner);
        let (first, is_array) = (call.argument(0), self.heap.elements(call.this).is_some());
        Ok(match (shape.name, name, first) {
            // A page that wraps one of these may give it any effect.
            _ if !matches!(shape.name, "Math" | "console") && self.page.assigns(name) => {
                self.call_unknown(call)
            }
            ("console", ..) => Value::Unknown,
            ("window", "requestAnimationFrame", _) if self.heap.callable(first).is_some() => {
                self.events.next_frame.push(first);
                Value::Primitive
            }
            ("window", "setTimeout" | "setInterval", _)
                if call.arguments.len() <= 2 && self.run_later(first) =>
            {
                Value::Primitive
            }
            ("window", "parseFloat" | "parseInt", Value::Text(text))
                if call.arguments.len() == 1 || call.argument(1) == Value::Number(10.0) =>
            {
                text.parse::<i32>().map_or(Value::Primitive, |number| Value::Number(number.into()))
            }
            ("Math", ..) | ("window", "parseFloat" | "parseInt" | "isNaN", _) => Value::Primitive,
            ("\"\"", ..) => self.call_on_text(name, call),
            ("document", "getElementById", Value::Text(id)) => self.element_with_id(id),
            ("document", "querySelector", Value::Text(selector)) => self.selected(selector),
            ("document", "createElement", Value::Text(tag)) if call.arguments.len() == 1 => {
                self.element(tag, None)
            }
            ("<canvas>", "getContext", Value::Text("2d")) => {
                Shape::of_browser("CanvasRenderingContext2D")
                    .map_or(Value::Unknown, |shape| self.host(shape, None))
            }
            ("[]", "push", _) if is_array && call.rest == Value::Undefined => {
                self.heap
                    .elements(call.this)
                    .into_iter()
                    .for_each(|elements| elements.extend(&call.arguments));
                Value::Primitive
            }
            ("[]", "forEach" | "map", _) if is_array && call.arguments.len() == 1 => {
                self.call_for_each(call)?
            }
            ("function", "bind", _)
                if call.arguments.len() == 1 && call.rest == Value::Undefined =>
            {
                match call.this {
                    Value::Object(function) => {
                        self.function(Callable::Bound { function, this: first })
                    }
                    _ => self.call_unknown(call),
                }
            }
            ("function", "call", _) if !call.arguments.is_empty() => self.call(
                call.this,
                Call { this: first, arguments: call.arguments[1..].to_vec(), ..call },
            )?,
            _ if self.hosts.is_of_p5(owner) => self.call_p5(shape, name, call),
            _ => self.call_unknown(call),
        })
    }

    /// The methods by which ids are made from other strings.
    fn call_on_text(&mut self, name: &str, call: Call<'a>) -> Value<'a> {
        match (call.this, name, &*call.arguments) {
            (Value::Text(text), "toLowerCase", []) if text.is_ascii() => {
                Value::Text(self.arena.alloc_str(&text.to_ascii_lowercase()))
            }
            (Value::Text(text), "toUpperCase", []) if text.is_ascii() => {
                Value::Text(self.arena.alloc_str(&text.to_ascii_uppercase()))
            }
            (Value::Text(text), "split", [Value::Text(separator)])
                if !separator.is_empty() && text.len() <= LONGEST_TEXT =>
            {
                self.array(text.split(separator).map(Value::Text).collect())
            }
            _ => self.call_unknown(call),
        }
    }

    /// Only a selector that is one id is understood.
    pub(super) fn selected(&mut self, selector: &'a str) -> Value<'a> {
        let is_id = |id: &&str| {
            id.starts_with(|it: char| it.is_ascii_alphabetic())
                && id.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it))
        };
        // In quirks mode, a selector's id matches in any case of letters.
        let Some(id) = selector.strip_prefix('#').filter(is_id) else { return Value::Unknown };
        let is_unclear = self.page.elements.with_id(id) == Presence::Absent
            && self.page.elements.has_id_in_any_case(id);
        if is_unclear { Value::Unknown } else { self.element_with_id(id) }
    }

    fn call_for_each(&mut self, call: Call<'a>) -> Step<'a> {
        let (array, callback) = (call.this, call.argument(0));
        let length = self.heap.elements(array).map_or(0, |elements| elements.len());
        let mut results = Vec::new();
        for index in 0..length {
            let element =
                self.heap.elements(array).and_then(|elements| elements.get(index).copied());
            let Some(element) = element.filter(|_| index < MOST_CALLBACKS) else {
                self.escape_all(results);
                return Ok(self.call_unknown(call));
            };
            let arguments = vec![element, Value::Number(index as f64), array];
            let back = Call {
                site: call.site.clone(),
                is_dropped: call.is_dropped,
                ..Call::back(Value::Undefined, arguments)
            };
            results.push(self.call(callback, back)?);
        }
        Ok(self.array(results))
    }
}
