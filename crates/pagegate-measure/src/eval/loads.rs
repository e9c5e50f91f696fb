//! Real pages with what Chromium did as it loaded them: `replies.jsonl` and `pages/loads.jsonl`.

use std::path::Path;

use anyhow::Context;
use pagegate_contract::Level;
use pagegate_gate::Candidate;
use rayon::prelude::*;
use serde::Deserialize;

use super::grade::{Grade, gate_at};
use super::score::Score;
use super::{read, read_json_lines};

/// Of the pages that throw, the share that may be missed.
const MOST_MISSED: (usize, usize) = (2, 5);

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Load {
    Clean,
    Throws,
    Syntax,
}

#[derive(Deserialize)]
pub(super) struct Reply {
    pub(super) answer: String,
    /// A range of bytes.
    pub(super) page: Option<(usize, usize)>,
    load: Option<Load>,
}

#[derive(Deserialize)]
struct Listed {
    file: String,
    load: Load,
}

struct Page {
    name: String,
    load: Load,
    /// Every third line of each list is kept out of development.
    is_aside: bool,
    bytes: Vec<u8>,
}

pub(super) fn score(data: &Path) -> anyhow::Result<Vec<Score>> {
    let mut pages = pages_in(data)?;
    // A page whose every tag is escaped throws nothing only because it has no code.
    pages.retain(|page| page.bytes.contains(&b'<'));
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

fn pages_in(data: &Path) -> anyhow::Result<Vec<Page>> {
    let mut pages = Vec::new();
    for (reply, line) in read_json_lines::<Reply>(data.join("replies.jsonl"))?.into_iter().zip(1..)
    {
        let (Some((start, end)), Some(load)) = (reply.page, reply.load) else { continue };
        let name = format!("replies.jsonl:{line}");
        let bytes = reply
            .answer
            .as_bytes()
            .get(start..end)
            .with_context(|| format!("{name}: `page` is not in `answer`"))?;
        pages.push(Page { name, load, is_aside: line % 3 == 0, bytes: bytes.to_vec() });
    }
    for (Listed { file, load }, line) in
        read_json_lines(data.join("pages/loads.jsonl"))?.into_iter().zip(1..)
    {
        let bytes = read(&data.join("pages").join(&file))?;
        pages.push(Page { name: format!("pages/{file}"), load, is_aside: line % 3 == 0, bytes });
    }
    Ok(pages)
}
