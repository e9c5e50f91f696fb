//! Gives a fault its place, its labels and its hints.

use pagegate_contract::DiagnosticCode::{self, BrowserShaderError};
use pagegate_syntax::Fault;

use super::places::Place;
use super::{Judge, quoted, shown};
use crate::serve::Purpose;
use crate::visit::{Call, is_about_json};

const MOST_LABELS: usize = 5;

impl Judge<'_> {
    /// At the innermost call in the user's own code, with the calls that led to it.
    pub(super) fn at_calls(&self, code: DiagnosticCode, calls: &[Call], message: String) -> Fault {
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

    /// At the shader's own line if the user wrote it, and else at the call that compiled it.
    pub(super) fn shader_failed(&self, log: &str, line: &str, calls: &[Call]) -> Fault {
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

    /// An error that follows from a file often names neither it nor a place in the page's code.
    pub(super) fn with_suspects(&self, mut fault: Fault, error: &str) -> Fault {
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
}
