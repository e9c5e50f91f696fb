//! Asks the judge about one fault of a page.

use std::cell::RefCell;
use std::rc::Rc;

use pagegate_model::{PageModel, PageScript};
use pagegate_repair::{Context, Proposal, Recovery};
use pagegate_syntax::scan::{Rescanner, Scanner, Token};
use pagegate_syntax::{Fault, Grammar};

use crate::Cache;

/// A proposal, and what the page around the script had to do with it.
#[derive(Debug, Clone)]
pub(crate) struct Consultation {
    proposal: Proposal,
    /// The names that the judge asked about, and whether another script declared each.
    names: Vec<(String, bool)>,
}

/// The judge, with what it keeps from one fault of a page to the next.
pub(crate) struct Consultant<'a> {
    cache: &'a Cache,
    rescanner: RefCell<Rescanner>,
}

struct PageContext<'a> {
    model: &'a PageModel,
    fault: &'a Fault,
    is_out_of_time: &'a dyn Fn() -> bool,
    rescanner: &'a RefCell<Rescanner>,
    asked: RefCell<Vec<(String, bool)>>,
}

impl<'a> Consultant<'a> {
    pub(crate) fn new(cache: &'a Cache) -> Self {
        Self { cache, rescanner: RefCell::default() }
    }

    /// `None` if time ran out. Pages that share a broken script share the work on it, as long as
    /// their other scripts make no difference to it.
    pub(crate) fn propose(
        &self,
        model: &PageModel,
        fault: &Fault,
        is_out_of_time: &dyn Fn() -> bool,
    ) -> Option<Proposal> {
        let (file, context) =
            (&model.files[fault.file].source, self.context(model, fault, is_out_of_time));
        let consult = || {
            let proposal = pagegate_repair::propose(file.text().as_str(), fault, &context);
            (!is_out_of_time()).then(|| Consultation { proposal, names: context.asked.take() })
        };
        let consultation = match &fault.script {
            Some(script) if file.markup().is_none() && fault.error.is_some() => {
                let shared =
                    self.cache.proposals.get_or((file.text().digest(), script.grammar), consult)?;
                let fits =
                    shared.names.iter().all(|(name, answer)| context.declares(name) == *answer);
                if fits { shared } else { consult()? }
            }
            _ => consult()?,
        };
        Some(consultation.proposal)
    }

    /// A way past the fault, which does not depend on the time. `known` is its proposal, if there
    /// has been one.
    pub(crate) fn recover(
        &self,
        model: &PageModel,
        fault: &Fault,
        known: Option<Proposal>,
    ) -> Recovery {
        let (text, never) = (model.files[fault.file].source.text().as_str(), || false);
        let proposal =
            known.or_else(|| self.propose(model, fault, &never)).expect("time never runs out");
        pagegate_repair::recover(text, fault, proposal, &self.context(model, fault, &never))
    }

    fn context<'c>(
        &'c self,
        model: &'c PageModel,
        fault: &'c Fault,
        is_out_of_time: &'c dyn Fn() -> bool,
    ) -> PageContext<'c> {
        let (rescanner, asked) = (&self.rescanner, RefCell::default());
        PageContext { model, fault, is_out_of_time, rescanner, asked }
    }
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

    /// Should the scanner panic, nothing half changed is left.
    fn tokens(&self, code: &str, jsx: bool) -> Rc<Vec<Token>> {
        let mut rescanner = self.rescanner.take();
        let tokens = rescanner.tokens(code, jsx);
        self.rescanner.replace(rescanner);
        tokens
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
