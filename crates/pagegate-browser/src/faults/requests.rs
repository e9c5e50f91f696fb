//! Scripts and data that the page did not get.

use pagegate_contract::DiagnosticCode::{self, *};
use pagegate_syntax::Fault;

use super::{Judge, MOST_OF_A_CODE, quoted, shown};
use crate::serve::Refusal;
use crate::visit::{Event, Kind};

impl Judge<'_> {
    /// What was out of reach. The failure of a tag or a module has its place among the events. Nothing
    /// shows when `import()` missed a script, so that counts from the start.
    pub(super) fn requests(&mut self) {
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

    pub(super) fn script_failed(&mut self, address: &str, is_module: bool, is_handled: bool) {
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
