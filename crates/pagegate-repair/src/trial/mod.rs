//! Tries a reading on the few statements around the fault, so that its cost does not grow with
//! the script and another fault elsewhere does not get in its way.

mod page;
mod tree;

use std::cell::Cell;
use std::ops::Range;

use pagegate_syntax::with_program;

use crate::broken_script::BrokenScript;
use crate::finding::Finding;
use crate::patched::Patched;
use crate::reading::Reading;
use crate::scene::Scene;
use crate::window::{Cut, Excerpt, Window, Windows};
use crate::{Context, evidence};

/// The bytes that the readings of one fault may have scanned and parsed in all: a few hundredths
/// of a second's work, and some passes over the script however long it is. A limit by size makes a
/// refusal the same on every machine.
const WORK_LIMIT: usize = 4 << 20;
const WORK_LIMIT_IN_PASSES: usize = 12;

/// A reading that parses past the fault.
#[derive(Debug)]
pub(crate) struct Viable {
    pub(crate) reading: Reading,
    /// Where the code that it was tried on starts.
    pub(crate) start: usize,
    pub(crate) result: TrialResult,
    pub(crate) finding: Finding,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TrialResult {
    /// The window parses. Readings with the same `tree` in the same window are one program.
    Parsed { tree: u64, clutter: usize, end: usize },
    /// The parser got past the fault and stopped at this later offset of the unedited code.
    Stopped(usize),
}

impl TrialResult {
    /// How far the code is known to be valid.
    pub(crate) fn reach(self) -> usize {
        match self {
            Self::Parsed { end: offset, .. } | Self::Stopped(offset) => offset,
        }
    }

    /// Where the window ends in the unedited code, if it parses.
    pub(crate) fn end(self) -> Option<usize> {
        match self {
            Self::Parsed { end, .. } => Some(end),
            Self::Stopped(_) => None,
        }
    }
}

/// The work or the time is used up, so not every reading was tried.
pub(crate) struct Exhausted;

pub(crate) struct Trials<'s, 'a> {
    scene: &'s Scene<'a>,
    context: &'s dyn Context,
    windows: Windows,
    work: Cell<usize>,
}

impl<'s, 'a> Trials<'s, 'a> {
    pub(crate) fn new(scene: &'s Scene<'a>, context: &'s dyn Context) -> Self {
        Self { scene, context, windows: Windows::default(), work: Cell::new(0) }
    }

    pub(crate) fn work(&self) -> usize {
        self.work.get()
    }

    /// Counts `bytes` of work against the limit.
    pub(crate) fn spend(&self, bytes: usize) -> Result<(), Exhausted> {
        self.work.set(self.work.get() + bytes);
        let limit = WORK_LIMIT + WORK_LIMIT_IN_PASSES * self.scene.script.range.len();
        if self.work.get() > limit || self.context.is_out_of_time() {
            Err(Exhausted)
        } else {
            Ok(())
        }
    }

    pub(crate) fn patched(
        &self,
        broken: &BrokenScript<'_>,
        reading: &Reading,
    ) -> Result<Patched, Exhausted> {
        self.spend(broken.code.len())?;
        Ok(Patched::of(broken, reading))
    }

    pub(crate) fn run(&self, reading: &Reading) -> Result<Option<Viable>, Exhausted> {
        if reading.kind.edits_file() {
            self.spend(self.scene.script.range.len())?;
            return Ok(page::run(self.scene, reading));
        }
        self.run_over(reading, reading.anchor..reading.end())
    }

    /// Tries a reading of the code in the smallest window that holds it and `extent` too.
    pub(crate) fn run_over(
        &self,
        reading: &Reading,
        extent: Range<usize>,
    ) -> Result<Option<Viable>, Exhausted> {
        let Some(broken) = self.scene.broken else { return Ok(None) };
        let mut next = self.windows.around(broken, reading.anchor.min(extent.start), reading.end());
        while let Some(window) = next {
            let (cut, scanned) = window.cut(broken, reading, extent.end);
            self.spend(scanned)?;
            next = match cut {
                Cut::Excerpt(excerpt) => return Ok(parse(broken, reading, window, &excerpt)),
                Cut::Malformed => None,
                Cut::Overflows => self.windows.wider(broken, window),
            };
        }
        Ok(None)
    }
}

fn parse(
    broken: &BrokenScript<'_>,
    reading: &Reading,
    window: Window,
    excerpt: &Excerpt,
) -> Option<Viable> {
    let of_text = || evidence::of_text(broken, reading, excerpt).or_worse(reading.finding);
    let parsed = with_program(&excerpt.text, broken.grammar, |program| {
        let mut finding = of_text();
        if finding.ruling().is_none() && !reading.kind.keeps_shape() {
            finding = finding.or_worse(evidence::of_tree(broken, reading, excerpt, program));
        }
        (tree::fingerprint(program), finding)
    });
    let (result, finding) = match parsed {
        Ok((print, finding)) => {
            let end = excerpt.to_code(reading, excerpt.body.end);
            (TrialResult::Parsed { tree: print.hash, clutter: print.clutter, end }, finding)
        }
        Err(error) if error.offset >= excerpt.must_reach => {
            let stop = excerpt.to_code(reading, excerpt.valid_up_to(error.offset));
            (TrialResult::Stopped(stop), of_text())
        }
        Err(_) => return None,
    };
    Some(Viable { reading: reading.clone(), start: window.start, result, finding })
}
