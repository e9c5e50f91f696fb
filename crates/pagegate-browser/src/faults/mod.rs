//! Says which of a visit's events are held against the page.
//!
//! The page runs without much that its users have: the network, a host, a person. From the moment
//! at which it wants one of those there is a *doubt*, and what it throws is only a warning.

mod places;

use std::collections::HashSet;

use pagegate_contract::DiagnosticCode::{self, *};
use pagegate_model::Site;
use pagegate_syntax::{Fault, SourceFile};

use self::places::{Place, Places};
use crate::serve::{ORIGIN, Purpose, Refusal, Server, Traffic};
use crate::visit::{Call, Event, Kind, Log, is_about_json};

const MOST_OF_A_CODE: usize = 10;
const MOST_LABELS: usize = 5;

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
    /// What was out of reach. The failure of a tag or a module has its place among the events. Nothing
    /// shows when `import()` missed a script, so that counts from the start.
    fn requests(&mut self) {
        let is_of_module =
            |it: &Event| matches!(it.kind, Kind::ScriptFailed { is_module: true, .. });
        let has_failed_module = self.log.events.iter().any(is_of_module);
        for (address, refusal) in &self.traffic.refused_scripts {
            match refusal {
                Refusal::OutOfReach(cause) => {
                    let message =
                        format!("the script {} could not be reached: {cause}", shown(address));
                    self.add_at_address(BrowserInconclusive, address, message);
                    if !self.has_tag(address) && !has_failed_module {
                        self.begin_doubt(&format!("the script {}", shown(address)));
                    }
                }
                Refusal::Dead(_) => {}
            }
        }
        for (address, cause) in &self.traffic.held {
            let message = format!(
                "the request for {} got no answer, so what follows it was not seen: {cause}",
                shown(address)
            );
            self.add_at_address(BrowserInconclusive, address, message);
        }
    }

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

    /// An error that follows from a file often names neither it nor a place in the page's code.
    fn with_suspects(&self, mut fault: Fault, error: &str) -> Fault {
        let has_place = !fault.span.is_empty();
        let missing = self
            .traffic
            .missing
            .iter()
            .filter(|(_, purpose)| !has_place || **purpose == Purpose::Data);
        let mut suspects: Vec<_> =
            missing.map(|(it, _)| (it, "does not exist")).take(MOST_LABELS).collect();
        if suspects.is_empty() && is_about_json(error) {
            suspects.extend(
                self.traffic.last_data.iter().map(|it| (it, "is the file that was fetched last")),
            );
        }
        for (address, remark) in suspects {
            if let Some(place) = self.places.of_address(address).filter(|_| fault.span.is_empty()) {
                (fault.file, fault.span) = place;
            }
            fault = fault.hint(format!("{} {remark}", shown(address)));
        }
        fault
    }

    fn script_failed(&mut self, address: &str, is_module: bool, is_handled: bool) {
        let refused = &self.traffic.refused_scripts;
        // Of several imports that failed, nothing shows whose each was.
        let imports = refused.iter().filter(|(it, _)| is_module && !self.has_tag(it));
        let imported = || imports.min_by_key(|(_, refusal)| matches!(refusal, Refusal::Dead(_)));
        let address = address.split('#').next().unwrap_or_default();
        let (address, cause) = match refused.get_key_value(address).or_else(imported) {
            Some((address, Refusal::OutOfReach(_))) => {
                return self.begin_doubt(&format!("the script {}", shown(address)));
            }
            Some((address, Refusal::Dead(cause))) => (&**address, (*cause).to_owned()),
            None => {
                let complaints = self.log.complaints.iter();
                let complaint =
                    complaints.clone().find(|it| it.contains(address)).or(complaints.last());
                (address, complaint.map_or("the browser refused it".to_owned(), |it| quoted(it)))
            }
        };
        // A page may try another copy of the same file.
        let is_replaced = self
            .traffic
            .loaded_scripts
            .iter()
            .any(|it| it != address && !stem(it).is_empty() && stem(it) == stem(address));
        let code =
            if is_handled || is_replaced { BrowserConsoleError } else { BrowserScriptNotLoaded };
        let script = if address.is_empty() {
            "an inline module".to_owned()
        } else {
            format!("the script {}", shown(address))
        };
        self.add_at_address(code, address, format!("{script} did not load: {cause}"));
    }

    /// At the shader's own line if the user wrote it, and else at the call that compiled it.
    fn shader_failed(&self, log: &str, line: &str, calls: &[Call]) -> Fault {
        let message = format!("a shader does not compile or link: {}", quoted(log));
        let fault = self.at_calls(BrowserShaderError, calls, message);
        match self.places.of_text(line).filter(|_| !line.is_empty()) {
            Some((file, span)) => {
                let (mut fault, caller) = (Fault { file, span, ..fault.clone() }, fault);
                if !caller.span.is_empty() {
                    fault = fault.label_in(caller.file, caller.span, "it is compiled here");
                }
                fault
            }
            None if line.is_empty() => fault,
            None => fault.hint(format!("the shader's line is {}", quoted(line))),
        }
    }

    /// At the innermost call in the user's own code, with the calls that led to it.
    fn at_calls(&self, code: DiagnosticCode, calls: &[Call], message: String) -> Fault {
        let placed = calls.iter().filter_map(|call| Some((self.places.of_call(call)?, call)));
        let (own, vendored): (Vec<_>, Vec<_>) =
            placed.partition(|((file, _), _)| !self.places.is_vendored(*file));
        let mut placed = if own.is_empty() { vendored } else { own };
        placed.dedup_by(|a, b| a.0 == b.0);
        let innermost = calls.iter().find(|call| !call.url.is_empty());
        let library = innermost.filter(|call| {
            placed.first().is_none_or(|(_, first)| first.url != call.url)
                && call.url.contains("://")
        });

        let of_library = || self.places.of_address(&library?.url);
        let place = placed.first().map(|(place, _)| place.clone()).or_else(of_library);
        let (file, span) = place.unwrap_or_else(|| self.places.start_of_page());
        let mut fault = Fault::new(file, code, span, message);
        for pair in placed.windows(2).take(MOST_LABELS) {
            let ((file, span), callee): (Place, _) = (pair[1].0.clone(), &pair[0].1.function_name);
            let callee = if callee.is_empty() { "it".to_owned() } else { quoted(callee) };
            fault = fault.label_in(file, span, format!("{callee} is called here"));
        }
        match library {
            Some(call) => fault.hint(format!("this happens inside {}", shown(&call.url))),
            None => fault,
        }
    }

    fn add_at_address(&mut self, code: DiagnosticCode, address: &str, message: String) {
        if self.faults.len() > MOST_OF_A_CODE && code == BrowserInconclusive {
            return;
        }
        let (file, span) =
            self.places.of_address(address).unwrap_or_else(|| self.places.start_of_page());
        self.faults.push(Fault::new(file, code, span, message));
    }

    fn has_tag(&self, wanted: &str) -> bool {
        let is_it = |it: &Event| matches!(&it.kind, Kind::ScriptFailed { address, .. } if address == wanted);
        self.log.events.iter().any(is_it)
    }
}

/// The name of the file at an address, without its version and its extensions.
fn stem(address: &str) -> &str {
    let name = address.split('?').next().and_then(|it| it.rsplit('/').next()).unwrap_or_default();
    name.split('.')
        .next()
        .unwrap_or_default()
        .trim_end_matches(|it: char| it.is_ascii_digit() || it == '-')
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
