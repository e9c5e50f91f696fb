//! Turns what the parsers found into faults that a reader can act on.

use crate::check::Located;
use crate::globals::Clash;
use crate::html::Ending;
use crate::js::Rejection;
use crate::{Fault, FaultCode, ParseErrorKind};

pub(crate) fn rejection(located: &Located<'_>, rejection: &Rejection) -> Fault {
    let code = match rejection.kind {
        ParseErrorKind::Syntax => FaultCode::JsUnexpectedToken,
        ParseErrorKind::Redeclared => FaultCode::JsRedeclared,
        ParseErrorKind::Early => FaultCode::JsEarlyError,
        ParseErrorKind::Limit => FaultCode::JsTooComplex,
    };
    let span = located.script.code(located.text).range_to_file(rejection.span.clone());
    let fault = Fault::new(located.file, code, span, rejection.message.clone());
    Fault { script: Some(located.script.clone().into_owned()), ..fault }
}

pub(crate) fn clash(scripts: &[Located<'_>], script: usize, clash: &Clash<'_>) -> Fault {
    let message = format!("`{}` is already declared", clash.declaration.name).into();
    let span = clash.declaration.span.clone();
    rejection(&scripts[script], &Rejection { span, kind: ParseErrorKind::Redeclared, message })
}

pub(crate) fn ending(file: usize, text: &str, ending: &Ending) -> Fault {
    let cut_off = |span| Fault::new(file, FaultCode::HtmlCutOff, span, "the output was cut off");
    match ending {
        Ending::Empty => Fault::new(file, FaultCode::HtmlEmptyPage, 0..0, "the page is empty"),
        Ending::InTag { start } | Ending::InComment { start } => cut_off(*start..*start + 1),
        Ending::InText { start_tag } => cut_off(start_tag.clone()),
        Ending::InScript { start_tag, script } => {
            let fault = cut_off(start_tag.clone()).label(text.len()..text.len(), "it ends here");
            Fault { script: Some(script.clone()), ..fault.hint("write the rest of the page") }
        }
        Ending::TooComplex { at } => {
            Fault::new(file, FaultCode::HtmlTooComplex, *at..*at, "elements nest too deeply")
        }
    }
}
