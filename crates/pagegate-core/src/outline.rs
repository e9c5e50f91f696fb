//! A candidate whose files have been found, for those who go through many pages.

use std::path::Path;

use pagegate_contract::Level;
use pagegate_model::{Gatherer, PageModel};

use crate::check::Checked;
use crate::{Report, Settings};

/// Of its scripts, only those that may import have been parsed.
pub struct Outline<'a> {
    pub(crate) model: PageModel,
    pub(crate) gatherer: Gatherer<'a>,
    pub(crate) settings: &'a Settings,
    pub(crate) check: &'a dyn Fn() -> Report,
}

impl Outline<'_> {
    /// Whether `is_wanted` holds for a file that it is made of or asks for in vain, by that file's
    /// real path from the root. If one of them could not be read, there may be such a file.
    pub fn may_have(&self, is_wanted: impl FnMut(&Path) -> bool) -> bool {
        !self.model.problems.is_empty() || self.model.paths().any(is_wanted)
    }

    /// Whether a check would find nothing at all. It spares the hash, which no two pages can share.
    pub fn is_spotless(mut self) -> bool {
        if self.settings.level == Level::Browser {
            let report = (self.check)();
            return report.outcome().is_sound() && report.warnings().is_empty();
        }
        self.gatherer.judge_scripts(&mut self.model);
        let checked = Checked::of(self.model, &self.gatherer, self.settings);
        !checked.model.is_judged() || checked.findings.is_empty()
    }
}
