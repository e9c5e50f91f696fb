//! Asks the judge about one fault of a page.

use std::cell::RefCell;

use pagegate_model::{PageModel, PageScript};
use pagegate_repair::{Context, Proposal, Recovery};
use pagegate_syntax::scan::Scanner;
use pagegate_syntax::{Fault, Grammar, SourceFile};

use crate::Cache;

/// A proposal, and what the page around the script had to do with it.
#[derive(Debug, Clone)]
pub(crate) struct Consultation {
    proposal: Proposal,
    /// The names that the judge asked about, and whether another script declared each.
    names: Vec<(String, bool)>,
}

struct PageContext<'a> {
    model: &'a PageModel,
    fault: &'a Fault,
    is_out_of_time: &'a dyn Fn() -> bool,
    asked: RefCell<Vec<(String, bool)>>,
}

/// `None` if time ran out. Pages that share a broken script share the work on it, as long as their
/// other scripts make no difference to it.
pub(crate) fn propose(
    model: &PageModel,
    fault: &Fault,
    file: &SourceFile,
    cache: &Cache,
    is_out_of_time: &dyn Fn() -> bool,
) -> Option<Proposal> {
    let context = PageContext { model, fault, is_out_of_time, asked: RefCell::default() };
    let consult = || {
        let proposal = pagegate_repair::propose(file.text().as_str(), fault, &context);
        (!is_out_of_time()).then(|| Consultation { proposal, names: context.asked.take() })
    };
    let consultation = match &fault.script {
        Some(script) if file.markup().is_none() && fault.error.is_some() => {
            let shared = cache.proposals.get_or((file.text().digest(), script.grammar), consult)?;
            let fits = shared.names.iter().all(|(name, answer)| context.declares(name) == *answer);
            if fits { shared } else { consult()? }
        }
        _ => consult()?,
    };
    Some(consultation.proposal)
}

/// A way past the fault, which does not depend on the time. `known` is its proposal, if there has
/// been one.
pub(crate) fn recover(
    model: &PageModel,
    fault: &Fault,
    cache: &Cache,
    known: Option<Proposal>,
) -> Recovery {
    let (file, never) = (&model.files[fault.file].source, || false);
    let proposal =
        known.or_else(|| propose(model, fault, file, cache, &never)).expect("time never runs out");
    let context = PageContext { model, fault, is_out_of_time: &never, asked: RefCell::default() };
    pagegate_repair::recover(file.text().as_str(), fault, proposal, &context)
}

impl Context for PageContext<'_> {
    fn declares(&self, name: &str) -> bool {
        let mut asked = self.asked.borrow_mut();
        if let Some((_, answer)) = asked.iter().find(|(known, _)| known == name) {
            return *answer;
        }
        let is_other = |it: &&PageScript| {
            it.script.grammar != Grammar::Handler
                && (it.file, Some(&it.script)) != (self.fault.file, self.fault.script.as_ref())
        };
        let answer = self.model.scripts.iter().filter(is_other).any(|script| {
            match script.judgement.as_ref().map(|it| &it.result) {
                Some(Ok(summary)) if script.script.grammar != Grammar::Jsx => {
                    summary.declares(name)
                }
                _ => may_declare(self.model.in_file(script).code(), name),
            }
        });
        asked.push((name.to_owned(), answer));
        answer
    }

    fn is_out_of_time(&self) -> bool {
        (self.is_out_of_time)()
    }
}

/// For a script that has no summary of its names.
fn may_declare(code: &str, name: &str) -> bool {
    let mut previous = "";
    code.contains(name)
        && Scanner::new(code, false).any(|token| {
            let keyword = std::mem::replace(&mut previous, token.text(code));
            previous == name && matches!(keyword, "const" | "let" | "var" | "function" | "class")
        })
}
