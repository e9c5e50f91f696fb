//! A bare pass of html5gum's tokenizer, which keeps nothing.

use std::convert::Infallible;
use std::hint::black_box;

use html5gum::{Emitter, Error, State, Tokenizer};

pub(super) fn pass(page: &[u8]) {
    let Ok(()) = Tokenizer::new_with_emitter(black_box(page), Discard).finish();
}

struct Discard;

macro_rules! ignore {
    ($($event:ident($($argument:ty)?))*) => { $(fn $event(&mut self $(, _: $argument)?) {})* };
}

impl Emitter for Discard {
    type Token = Infallible;

    fn emit_current_tag(&mut self) -> Option<State> {
        black_box(None)
    }

    fn pop_token(&mut self) -> Option<Infallible> {
        None
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        false
    }

    ignore! {
        set_last_start_tag(Option<&[u8]>) emit_eof() emit_error(Error) emit_string(&[u8])
        init_start_tag() init_end_tag() push_tag_name(&[u8]) set_self_closing()
        init_attribute() push_attribute_name(&[u8]) push_attribute_value(&[u8])
        init_comment() push_comment(&[u8]) emit_current_comment()
        init_doctype() push_doctype_name(&[u8]) set_force_quirks() emit_current_doctype()
        set_doctype_public_identifier(&[u8]) push_doctype_public_identifier(&[u8])
        set_doctype_system_identifier(&[u8]) push_doctype_system_identifier(&[u8])
        init_processing_instruction() push_processing_instruction_target(&[u8])
        push_processing_instruction_data(&[u8]) emit_current_processing_instruction()
    }
}
