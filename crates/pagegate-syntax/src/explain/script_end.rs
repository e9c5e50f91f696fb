//! Scripts that end in the wrong place, although all that the browser takes for code compiles.

use std::ops::Range;

use pagegate_contract::DiagnosticCode;

use crate::{Fault, Host, Script};

pub(crate) fn swallowing(file: usize, text: &str, script: &Script) -> Fault {
    let Host::Element { start_tag, end_tag: Some(end_tag) } = &script.host else {
        unreachable!("only an element that is closed is said to swallow markup")
    };
    let hint = if text[start_tag.clone()].ends_with("/>") {
        "`/>` does not close a script. Write `></script>`."
    } else {
        "Put a plain `</script>`, with no backslash, right after this tag."
    };
    let message = "this <script> is not closed, so the markup and the script after it are ignored";
    let fault = Fault::new(file, DiagnosticCode::HtmlUnclosedScript, start_tag.clone(), message);
    Fault { script: Some(script.clone()), ..fault }
        .label(end_tag.clone(), "it only ends here")
        .hint(hint)
}

pub(crate) fn spilling(file: usize, script: &Script, meant_end: Range<usize>) -> Fault {
    let message =
        "this `</script>` inside a comment ends the script, so the code after it is shown as text";
    let span = script.range.end..script.range.end + "</script".len();
    let fault = Fault::new(file, DiagnosticCode::JsEndTagInScript, span, message);
    Fault { script: Some(script.clone()), ..fault }
        .label(meant_end, "the script was meant to end here")
        .hint("Write it as `<\\/script>`. HTML ends a script at the first `</script>`, wherever it stands.")
}
