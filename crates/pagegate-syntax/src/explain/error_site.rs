//! The place where the parser stopped, and its surroundings.

use std::cell::OnceCell;
use std::ops::Range;

use pagegate_contract::DiagnosticCode;

use super::wording::{sentence, shortened};
use crate::FileScript;
use crate::js::{Complaint, Rejection};
use crate::scan::{Kind, Scanner, Token, line_end, line_start};
use crate::{Fault, Grammar, Host};

/// How far along a line to look for a cause, so that minified code costs no more than any other.
const REACH: usize = 200;

/// Offsets that go in and out are in the script's code; those in a [`Fault`] are in its file.
pub(super) struct ErrorSite<'a> {
    pub(super) subject: FileScript<'a>,
    pub(super) rejection: &'a Rejection,
    pub(super) code: &'a str,
    tokens: OnceCell<Neighbours>,
}

#[derive(Default)]
struct Neighbours {
    /// The last token that ends before the error, comments aside.
    previous: Option<Token>,
    /// The token that the error is in or before; at the end of the code, a comment that ends there.
    current: Option<Token>,
    /// The start of the template that ended last or is still open.
    template_start: Option<usize>,
    /// Whether a template is open at the error.
    in_template: bool,
}

impl<'a> ErrorSite<'a> {
    pub(super) fn new(subject: FileScript<'a>, rejection: &'a Rejection) -> Self {
        Self { subject, rejection, code: subject.code(), tokens: OnceCell::new() }
    }

    pub(super) fn offset(&self) -> usize {
        self.rejection.span.start
    }

    pub(super) fn grammar(&self) -> Grammar {
        self.subject.script.grammar
    }

    /// What to call the script in a message.
    pub(super) fn noun(&self) -> &'static str {
        match self.subject.script.host {
            Host::Attribute { .. } => "the event handler",
            Host::File => "the file",
            Host::Element { .. } | Host::SvgElement => "the script",
        }
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.code[self.offset()..].trim_start().is_empty()
    }

    /// The place after the last thing that the code holds.
    pub(super) fn end(&self) -> Range<usize> {
        let end = self.code.trim_end().len();
        end..end
    }

    /// The part of the error's line that is within reach.
    pub(super) fn surroundings(&self) -> Range<usize> {
        let at = self.offset().min(self.end().end);
        let start = self.code.ceil_char_boundary(at.saturating_sub(REACH));
        let end = self.code.floor_char_boundary(at + REACH);
        start + line_start(&self.code[start..], at - start)..line_end(&self.code[..end], at)
    }

    pub(super) fn previous_token(&self) -> Option<Token> {
        self.neighbours().previous
    }

    pub(super) fn token(&self) -> Option<Token> {
        self.neighbours().current
    }

    /// The first token of what the parser rejected.
    pub(super) fn first_token(&self) -> Range<usize> {
        let at = self.offset();
        let first = Scanner::new(&self.code[at..], false).next();
        first.map_or(at..at, |token| at + token.start..at + token.end)
    }

    pub(super) fn template_start(&self) -> Option<usize> {
        self.neighbours().template_start
    }

    pub(super) fn is_in_template(&self) -> bool {
        self.neighbours().in_template
    }

    fn neighbours(&self) -> &Neighbours {
        self.tokens.get_or_init(|| self.scan_own_line().unwrap_or_else(|| self.scan_from(0)))
    }

    /// Spares the scan of all that comes before, where the error's line is certain to start in
    /// code and tells enough.
    fn scan_own_line(&self) -> Option<Neighbours> {
        let (before, after) = self.code.split_at(self.offset());
        let start = line_start(self.code, self.offset());
        let is_open_string = after.starts_with(['\'', '"'])
            && self.rejection.complaint() == Complaint::UnterminatedString;
        let may_start_in_text = self.grammar().has_jsx()
            || before[..start].trim_end().ends_with('\\')
            || ["`", "${", "*/"].iter().any(|end_of_text| before[start..].contains(end_of_text));
        if is_open_string && !before.ends_with('\\') && !self.grammar().has_jsx() {
            return Some(self.scan_from(self.offset()));
        }
        let needs_the_template = self.rejection.complaint().is_unterminated();
        let found = (!may_start_in_text && !needs_the_template).then(|| self.scan_from(start));
        found.filter(|found| found.previous.is_some())
    }

    fn scan_from(&self, start: usize) -> Neighbours {
        let mut found = Neighbours::default();
        let mut templates = Vec::new();
        for token in Scanner::new(&self.code[start..], self.grammar().has_jsx()) {
            let token = Token { start: start + token.start, end: start + token.end, ..token };
            let is_comment = token.kind == Kind::Comment;
            let is_open = token.unterminated || is_comment;
            if token.end > self.offset() || (is_open && token.end == self.code.len()) {
                found.current = Some(token);
                break;
            }
            match token.kind {
                Kind::TemplateStart => templates.push(token.start),
                Kind::TemplateEnd => found.template_start = templates.pop(),
                _ => {}
            }
            found.previous = if is_comment { found.previous } else { Some(token) };
        }
        found.in_template = !templates.is_empty();
        if found.previous.is_none_or(|it| it.kind != Kind::TemplateEnd) {
            found.template_start = templates.pop();
        }
        found
    }

    pub(super) fn fault(
        &self,
        code: DiagnosticCode,
        span: Range<usize>,
        message: impl Into<String>,
    ) -> Fault {
        let fault = Fault::new(self.subject.file, code, self.in_file(span), message);
        Fault { script: Some(self.subject.script.clone()), ..fault }
    }

    pub(super) fn label_if(&self, fault: Fault, span: Option<Range<usize>>, text: &str) -> Fault {
        match span {
            Some(span) => fault.label(self.in_file(span), text),
            None => fault,
        }
    }

    /// The same, for a guess.
    pub(super) fn or_label_if(
        &self,
        fault: Fault,
        span: Option<Range<usize>>,
        text: &str,
    ) -> Fault {
        match span {
            Some(span) => fault.or_label(self.in_file(span), text),
            None => fault,
        }
    }

    /// Adds the parser's own labels and advice.
    pub(super) fn with_parser_notes(&self, mut fault: Fault) -> Fault {
        for (span, text) in self.rejection.related() {
            fault = fault.label(self.in_file(span), sentence(text));
        }
        let help = self.rejection.report.as_ref().and_then(|report| report.help.as_deref());
        help.into_iter().fold(fault, |fault, help| fault.or_hint(shortened(help, 300)))
    }

    /// Adds why the code may end too soon.
    pub(super) fn cut_off(&self, fault: Fault) -> Fault {
        match self.subject.script.host {
            Host::Attribute { quote: Some(_) } if self.ends_with_attribute() => {
                fault.or_hint("Close what is open before the attribute ends.")
            }
            Host::Attribute { quote: Some(quote) } => {
                let end = self.subject.script.range.end;
                let entity = if quote == '"' { "&quot;" } else { "&#39;" };
                fault.label(end..end + 1, "this quote ends the attribute").hint(format!(
                    "Inside this attribute, write {quote} as {entity} or use the other kind of \
                     quote. A backslash does not escape it."
                ))
            }
            Host::Attribute { quote: None } => {
                fault.hint("Put the attribute's value in quotes: a space or `>` ends it here.")
            }
            _ => fault.or_hint(
                "If the output was cut off, write the rest of the code: closing what is open \
                 would only hide the loss.",
            ),
        }
    }

    /// Whether the quote that ended the handler looks like the end of an attribute.
    fn ends_with_attribute(&self) -> bool {
        let rest = self.subject.text.get(self.subject.script.range.end + 1..).unwrap_or_default();
        rest.starts_with('>')
            || rest.starts_with(char::is_whitespace)
                && rest.trim_start().starts_with(char::is_alphabetic)
    }

    fn in_file(&self, span: Range<usize>) -> Range<usize> {
        let FileScript { script, text, .. } = self.subject;
        let span = script.code(text).range_to_file(span);
        text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end)
    }
}
