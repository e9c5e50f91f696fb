//! What an `<input>` holds before anything has changed it.

use pagegate_syntax::attribute;

use super::{Value, Walk};

const STEPS_FOR_A_TAG: usize = 20;

impl<'a> Walk<'a> {
    /// The member `name` of the `<input>` with this id, if its tag settles that.
    pub(super) fn initial_state(&mut self, id: &'a str, name: &str) -> Option<Value<'a>> {
        if self.events.may_change_controls
            || self.has_met_unknown_script
            || !matches!(name, "checked" | "value")
        {
            return None;
        }
        let tag = self.page.elements.tag_with_id(id)?;
        self.spend(STEPS_FOR_A_TAG);
        let number = |name, usual| {
            attribute(tag, name).map_or(usual, |it| it.parse::<i32>().ok().map(i64::from))
        };
        match (&*attribute(tag, "type")?, name) {
            ("checkbox", "checked") => Some(Value::Boolean(attribute(tag, "checked").is_some())),
            ("range" | "number", "value") => {
                // A slider moves a value that is off its scale.
                let (value, least, step) =
                    (number("value", None)?, number("min", Some(0))?, number("step", Some(1))?);
                let fits = (least..=number("max", Some(100))?).contains(&value)
                    && step > 0
                    && (value - least) % step == 0;
                let text = value.to_string();
                (fits && attribute(tag, "value")? == text)
                    .then(|| Value::Text(self.arena.alloc_str(&text)))
            }
            _ => None,
        }
    }

    /// Code writes, or may write, a property of an object that is not its own.
    pub(super) fn note_write_of(&mut self, name: Option<&str>) {
        let is_of_control = |name: &str| {
            ["value", "checked", "default", "min", "max", "step", "type"]
                .iter()
                .any(|it| name.starts_with(it))
        };
        self.events.may_remove_elements |= matches!(name, Some("innerHTML" | "outerHTML"));
        self.events.may_change_controls |= name.is_none_or(is_of_control);
    }
}
