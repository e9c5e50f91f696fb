//! The level `load` on real pages, against what Chromium did with them.

use std::path::Path;

use pagegate_contract::Level;
use pagegate_gate::Candidate;
use rayon::prelude::*;

use super::grade::{Grade, gate_at};
use super::score::Score;
use crate::labelled::{Load, Page, pages_in};

/// Of the pages that throw, the share that may be missed.
const MOST_MISSED: (usize, usize) = (2, 5);

pub(super) fn score(data: &Path) -> anyhow::Result<Vec<Score>> {
    let pages = pages_in(data)?;
    let check = |page: &Page| {
        Grade::of(
            &gate_at(Level::Load).check(&Candidate::in_memory("index.html", &*page.bytes)),
            None,
        )
    };
    let grades: Vec<_> = pages.par_iter().map(check).collect();
    let of = |name, is_chosen: &dyn Fn(&Page) -> bool, is_right: fn(&Grade) -> bool| {
        let chosen = pages.iter().zip(&grades).filter(|(page, _)| is_chosen(page));
        Score::of(name, chosen.map(|(page, grade)| grade.miss(&page.name, is_right)))
    };
    let throwing = pages.iter().filter(|page| page.load == Load::Throws).count();
    let scores = [
        of("Pages that load cleanly pass", &|it| it.load == Load::Clean, |it| *it == Grade::Passed),
        of("Pages that throw are caught", &|it| it.load == Load::Throws, Grade::is_caught)
            .allowing(Some(throwing * MOST_MISSED.0 / MOST_MISSED.1)),
        of(
            "The same, in the third kept aside",
            &|it| it.load == Load::Throws && it.is_aside,
            Grade::is_caught,
        )
        .allowing(None),
    ];
    Ok(scores.into_iter().filter(|score| !score.is_empty()).collect())
}
