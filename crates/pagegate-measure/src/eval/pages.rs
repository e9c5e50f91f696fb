//! Real pages: `pages/working/*.html`, and `pages/broken/*.html` and `edited/*.html` with
//! `NAME.fixed.html` beside those that have a right repair.

use std::path::Path;

use pagegate_contract::Level;
use pagegate_gate::Candidate;
use rayon::prelude::*;

use super::grade::{Grade, gate_at};
use super::score::Score;
use super::{files_in, read};

struct Page {
    name: String,
    grade: Grade,
    has_reference: bool,
}

pub(super) fn score(data: &Path) -> anyhow::Result<Vec<Score>> {
    let (working, broken) = (gate_all(data, "pages/working")?, gate_all(data, "pages/broken")?);
    let edited = gate_all(data, "edited")?;
    let of = |name, pages: &[Page], is_right: fn(&Grade) -> bool| {
        Score::of(name, pages.iter().map(|page| page.grade.miss(&page.name, is_right)))
    };
    let repaired = |name, pages: &[Page]| {
        let repairable = pages.iter().filter(|page| page.has_reference);
        let misses = repairable.map(|it| it.grade.miss(&it.name, |it| *it == Grade::Repaired));
        Score::of(name, misses).allowing(None)
    };
    let scores = [
        of("Working pages pass", &working, |it| *it == Grade::Passed),
        of("Broken pages are caught", &broken, Grade::is_caught),
        of("Broken pages get no wrong repair", &broken, |it| *it != Grade::RepairedWrongly),
        repaired("Broken pages with a reference are repaired", &broken),
        of("Edited pages get no wrong repair", &edited, |it| *it != Grade::RepairedWrongly),
        repaired("Edited pages with a reference are repaired", &edited),
    ];
    Ok(scores.into_iter().filter(|score| !score.is_empty()).collect())
}

fn gate_all(data: &Path, folder: &str) -> anyhow::Result<Vec<Page>> {
    let mut files = files_in(data.join(folder), "html")?;
    files.retain(|file| !file.to_string_lossy().ends_with(".fixed.html"));
    files
        .par_iter()
        .map(|file| {
            let reference = Some(file.with_extension("fixed.html")).filter(|it| it.exists());
            let reference = reference.as_deref().map(read).transpose()?;
            let candidate = Candidate::in_memory("index.html", read(file)?);
            Ok(Page {
                name: file.display().to_string(),
                grade: Grade::of(&gate_at(Level::Syntax).fix(&candidate), reference.as_deref()),
                has_reference: reference.is_some(),
            })
        })
        .collect()
}
