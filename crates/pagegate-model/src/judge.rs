//! Judges a model's scripts, each distinct one once, until there is enough to say.

use std::sync::Arc;

use pagegate_contract::{DiagnosticCode, Level};
use pagegate_syntax::{Fault, FileScript, Grammar, Host, Judgement, Text, digest, judge_script};
use rustc_hash::FxHashMap;

use crate::FileCache;

/// A check stops at this many broken scripts.
pub const MAX_FAULTS: usize = 100;
/// It also stops after this much broken code, which can cost far more than code that parses.
const MAX_BROKEN_BYTES: usize = 1_500_000;
/// The work that one check may do beyond reading each script once. One script may do half of it.
const MAX_STEPS: u64 = 600_000_000;

pub(crate) struct ScriptJudge<'a> {
    level: Level,
    files: &'a FileCache,
    /// Inline scripts that compile. Markup repeats its handlers, and a patch leaves all scripts
    /// but one as they were. The fault of one that does not compile depends on its place.
    inline: FxHashMap<(u128, Grammar), Arc<Judgement>>,
    is_error: &'a dyn Fn(DiagnosticCode) -> bool,
    spent: Spent,
}

/// What one check has used up. A script counts in full even if it was judged before, so that the
/// verdict is that of a fresh check.
#[derive(Default)]
struct Spent {
    steps: u64,
    faults: usize,
    broken_bytes: usize,
}

impl<'a> ScriptJudge<'a> {
    pub(crate) fn new(
        level: Level,
        files: &'a FileCache,
        is_error: &'a dyn Fn(DiagnosticCode) -> bool,
    ) -> Self {
        Self { level, files, inline: FxHashMap::default(), is_error, spent: Spent::default() }
    }

    pub(crate) fn start_check(&mut self) {
        self.spent = Spent::default();
    }

    /// `None` once the check has stopped. `text` is that of the script's file.
    pub(crate) fn judge(&mut self, subject: FileScript<'_>, text: &Text) -> Option<Arc<Judgement>> {
        if self.spent.faults >= MAX_FAULTS || self.spent.broken_bytes > MAX_BROKEN_BYTES {
            return None;
        }
        if self.spent.steps > MAX_STEPS {
            self.spent.faults = MAX_FAULTS;
            return Some(Arc::new(out_of_work(subject)));
        }
        let judgement = self.look_up(subject, text);
        self.spent.steps += judgement.steps;
        if judgement.result.as_ref().is_err_and(|fault| (self.is_error)(fault.code)) {
            self.spent.faults += 1;
            self.spent.broken_bytes += subject.script.range.len();
        }
        Some(judgement)
    }

    fn look_up(&mut self, subject: FileScript<'_>, text: &Text) -> Arc<Judgement> {
        let (grammar, judge) =
            (subject.script.grammar, || Arc::new(judge_script(subject, self.level)));
        if subject.script.host == Host::File {
            return self.files.judgement_or((text.digest(), grammar, self.level), judge);
        }
        let key = (digest(subject.code()), grammar);
        if let Some(known) = self.inline.get(&key) {
            return known.clone();
        }
        let judgement = judge();
        if judgement.result.is_ok() {
            self.inline.insert(key, judgement.clone());
        }
        judgement
    }
}

fn out_of_work(subject: FileScript<'_>) -> Judgement {
    let start = subject.script.range.start;
    let message = "the scripts before this one took the parser past its work limit";
    let fault = Fault::new(subject.file, DiagnosticCode::JsTooComplex, start..start, message);
    Judgement { result: Err(Box::new(fault)), steps: 0 }
}
