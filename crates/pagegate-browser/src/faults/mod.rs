//! Says which of a visit's events are held against the page.
//!
//! The page runs without much that its users have: the network, a host, a person. From the moment
//! at which it wants one of those there is a *doubt*, and what it throws is only a warning.

mod locating;
mod places;
mod requests;

use std::collections::HashSet;

use pagegate_contract::DiagnosticCode::*;
use pagegate_model::Site;
use pagegate_syntax::{Fault, SourceFile};

use self::places::Places;
use crate::serve::{ORIGIN, Server, Traffic};
use crate::visit::{Call, Event, Kind, Log};

const MOST_OF_A_CODE: usize = 10;

/// Errors that tell of the machine: of its network, its devices, its codecs or its permissions.
const OF_THE_MACHINE: [&str; 5] =
    ["NetworkError", "NotAllowedError", "NotReadableError", "NotSupportedError", "AbortError"];

struct Judge<'a> {
    log: &'a Log,
    traffic: &'a Traffic,
    places: Places<'a>,
    /// What the page has wanted in vain so far.
    doubt: Option<String>,
    faults: Vec<Fault>,
}

/// The faults, and the files besides the model's that they may be in.
pub(crate) fn of(
    log: &Log,
    site: &Site<'_>,
    server: &Server<'_>,
    needs_host: bool,
) -> (Vec<Fault>, Vec<SourceFile>) {
    let traffic = &server.traffic;
    let places = Places::new(site.model, traffic, &log.scripts);
    let doubt = needs_host.then(|| "the server or the app that it belongs to".to_owned());
    let mut judge = Judge { log, traffic, places, doubt, faults: Vec::new() };
    judge.requests();
    (0..log.events.len()).for_each(|index| judge.event(index));

    let (mut faults, mut seen) = (Vec::<Fault>::new(), HashSet::new());
    for fault in judge.faults {
        let has_room = faults.iter().filter(|it| it.code == fault.code).count() < MOST_OF_A_CODE;
        let words = fault.span.is_empty().then(|| fault.message.clone());
        if has_room && seen.insert((fault.code, fault.file, fault.span.start, words)) {
            faults.push(fault);
        }
    }
    (faults, judge.places.other_files())
}

impl Judge<'_> {
    fn event(&mut self, index: usize) {
        let Event { kind, calls } = &self.log.events[index];
        let fault = match kind {
            Kind::Thrown { text, is_rejection, .. } => self.thrown(text, *is_rejection, calls),
            Kind::Logged(text) => {
                self.at_calls(BrowserConsoleError, calls, format!("the page logs {}", quoted(text)))
            }
            Kind::ScriptFailed { address, is_module, is_handled } => {
                return self.script_failed(address, *is_module, *is_handled);
            }
            Kind::ScriptForbidden { url, line } => {
                let call = Call {
                    url: url.clone(),
                    line_number: line.saturating_sub(1),
                    ..Call::default()
                };
                let message = "the page's own Content-Security-Policy forbids this inline script";
                self.at_calls(BrowserScriptNotLoaded, &[call], message.to_owned())
            }
            Kind::ShaderFailed { stage, log, line } => {
                // A later shader that compiles may be its fallback.
                let mut later = self.log.events[index..].iter();
                let has_heir = later.any(|it| it.kind == Kind::ShaderPassed { stage: *stage });
                let counts = !has_heir || self.log.has(&Kind::FailedShaderUsed);
                let code = if counts { BrowserShaderError } else { BrowserInconclusive };
                Fault { code, ..self.shader_failed(log, line, calls) }
            }
            Kind::ReadsPixels if self.traffic.has_false_image => {
                return self.begin_doubt("an image that is out of reach");
            }
            Kind::Unwatched => {
                let message = "the page could not be watched until it had settled";
                self.at_calls(BrowserInconclusive, calls, message.to_owned())
            }
            Kind::KeepsAsking => {
                let message = "the page shows one dialog after another, and was left there";
                self.at_calls(BrowserInconclusive, calls, message.to_owned())
            }
            Kind::Lacks { what } => return self.begin_doubt(what),
            Kind::Leaves => {
                self.begin_doubt("the page that it goes on to");
                let message = "the page goes on to another, which was not loaded";
                self.at_calls(BrowserInconclusive, calls, message.to_owned())
            }
            Kind::Slow(time) => {
                let message = format!(
                    "the page had not settled after {time}, so not all of its start was seen"
                );
                self.at_calls(BrowserInconclusive, calls, message)
            }
            Kind::Hung(after) => self
                .at_calls(BrowserHang, calls, format!("the page is still busy after {after}"))
                .hint("`browser.timeout` in pagegate.toml sets the time that a page has"),
            Kind::Crashed(cause) => self.at_calls(BrowserCrash, calls, cause.clone()),
            Kind::Blank if !self.has_reason_to_be_blank() => self.at_calls(
                BrowserBlankPage,
                calls,
                "the page shows nothing but one colour".to_owned(),
            ),
            Kind::Alive
            | Kind::Blank
            | Kind::Draws
            | Kind::FailedShaderUsed
            | Kind::ReadsPixels
            | Kind::ShaderPassed { .. }
            | Kind::Waits => return,
        };
        self.faults.push(fault);
    }

    fn has_reason_to_be_blank(&self) -> bool {
        self.doubt.is_some() || self.faults.iter().any(|it| it.code != BrowserConsoleError)
    }

    fn begin_doubt(&mut self, want: &str) {
        self.doubt.get_or_insert_with(|| want.to_owned());
    }

    fn thrown(&self, text: &str, is_rejection: bool, calls: &[Call]) -> Fault {
        let what = match is_rejection {
            true => format!("a promise is rejected with {}, and nothing handles it", quoted(text)),
            false => format!("the page throws {}", quoted(text)),
        };
        let is_of_machine = is_rejection
            && OF_THE_MACHINE.iter().any(|it| text.starts_with(it))
            && !text.starts_with("NotSupportedError: Failed to execute");
        let doubt = self
            .doubt
            .as_deref()
            .or(is_of_machine.then_some("a device, a permission or the network"));
        match doubt {
            Some(want) => self.at_calls(
                BrowserInconclusive,
                calls,
                format!("{what}, perhaps only for want of {want}"),
            ),
            None => self.with_suspects(self.at_calls(BrowserUncaughtError, calls, what), text),
        }
    }
}

fn shown(address: &str) -> String {
    quoted(address.strip_prefix(ORIGIN).unwrap_or(address))
}

/// The page's own words, on one short line, and in backticks that they cannot close.
fn quoted(text: &str) -> String {
    let words = text.replace(ORIGIN, "").replace('`', "'");
    let line = words.split_whitespace().collect::<Vec<_>>().join(" ");
    format!("`{}`", &line[..line.floor_char_boundary(500)])
}
