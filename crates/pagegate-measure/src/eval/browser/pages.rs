//! Real pages in Chromium, with their libraries from npm.

use std::collections::BTreeSet;
use std::path::Path;

use pagegate_browser::Chromium;
use pagegate_contract::{DiagnosticCode, Level};
use pagegate_gate::{Candidate, Report};

use super::{in_lanes, witness};
use crate::eval::grade::{Grade, gate_at};
use crate::eval::score::Score;
use crate::eval::{files_in, read, read_json_lines};
use crate::labelled::{Load, Reply, pages_in};
use crate::mirror::Mirror;

/// Of a hundred pages that throw.
const MOST_MISSED: usize = 3;

struct Page {
    name: String,
    /// `None` if nobody has loaded it.
    load: Option<Load>,
    candidate: Candidate,
}

/// What came of one page.
struct Seen<'a> {
    page: &'a Page,
    at_load: Grade,
    /// A page that is all text or fenced is dead without an error, so Chromium cannot speak to that.
    has_fault_in_code: bool,
    /// One for each run, with the static checks off.
    in_browser: Vec<&'a Report>,
}

pub(super) fn score(data: &Path, runs: usize, mirror: &Mirror) -> anyhow::Result<Vec<Score>> {
    let mut pages = all_pages(data)?;
    pages.retain(|page| gate_at(Level::Syntax).check(&page.candidate).is_deliverable());
    let run = |_| {
        let gate = witness(Chromium::new(), mirror);
        in_lanes(&pages, |page| gate.check(&page.candidate))
    };
    let reports: Vec<_> = (0..runs).map(run).collect::<anyhow::Result<_>>()?;
    let seen = pages.iter().enumerate().map(|(index, page)| {
        let checked = gate_at(Level::Load).check(&page.candidate);
        Seen {
            page,
            at_load: Grade::of(&checked, None),
            has_fault_in_code: checked.diagnostics().iter().any(|it| it.code.starts_with("LOAD_")),
            in_browser: reports.iter().map(|run| &run[index]).collect(),
        }
    });
    let seen: Vec<_> = seen.collect();

    let with = |load| seen.iter().filter(move |it| it.page.load == load);
    let passing = |name, load| {
        let misses = with(load).map(|it| it.grade().miss(&it.page.name, |it| *it == Grade::Passed));
        Score::of(name, misses).allowing(None)
    };
    let throwing = || with(Some(Load::Throws));
    let blocked = seen.iter().filter(|it| it.has_fault_in_code);
    Ok(vec![
        Score::of(
            "Pages that throw are caught",
            throwing().map(|it| it.miss(it.grade().is_caught())),
        )
        .allowing(Some(throwing().count() * MOST_MISSED / 100)),
        Score::of(
            "The same, by the browser alone",
            throwing().map(|it| it.miss(it.browsers_grade().is_caught())),
        )
        .allowing(None),
        passing("Pages that load cleanly pass", Some(Load::Clean)),
        passing("Pages with no label pass", None),
        Score::of(
            &format!("{runs} runs agree"),
            seen.iter().filter(|_| runs > 1).map(Seen::disagreement),
        ),
        Score::of(
            "What `load` blocks, Chromium does not find sound",
            blocked.map(Seen::false_alarm),
        ),
    ])
}

impl Seen<'_> {
    /// The level's own: it loads only what has passed the static checks.
    fn grade(&self) -> Grade {
        if self.at_load == Grade::Passed { self.browsers_grade() } else { self.at_load.clone() }
    }

    fn browsers_grade(&self) -> Grade {
        Grade::of(self.in_browser[0], None)
    }

    fn miss(&self, is_right: bool) -> Option<String> {
        let warnings: Vec<_> =
            self.in_browser[0].warnings().iter().map(|it| &*it.message).collect();
        (!is_right).then(|| {
            format!("{}: {}; {}", self.page.name, self.browsers_grade(), warnings.join("; "))
        })
    }

    /// On the verdict, and on the code and the place of each error.
    fn disagreement(&self) -> Option<String> {
        let errors = |report: &&Report| -> BTreeSet<_> {
            report
                .diagnostics()
                .iter()
                .map(|it| format!("{} at {}:{}", it.code, it.line, it.column))
                .collect()
        };
        let verdicts: BTreeSet<_> = self.in_browser.iter().map(errors).collect();
        (verdicts.len() > 1).then(|| format!("{}: {verdicts:?}", self.page.name))
    }

    fn false_alarm(&self) -> Option<String> {
        let is_open = self.in_browser[0]
            .warnings()
            .iter()
            .any(|it| it.code == DiagnosticCode::BrowserInconclusive.as_str());
        let is_sound = self.browsers_grade() == Grade::Passed && !is_open;
        is_sound.then(|| format!("{}: {}", self.page.name, self.at_load))
    }
}

/// The labelled pages, and then the others.
fn all_pages(data: &Path) -> anyhow::Result<Vec<Page>> {
    let page = |name, load, bytes: Vec<u8>| Page {
        name,
        load,
        candidate: Candidate::in_memory("index.html", bytes),
    };
    let mut pages: Vec<_> =
        pages_in(data)?.into_iter().map(|it| page(it.name, Some(it.load), it.bytes)).collect();
    let mut others = Vec::new();
    let mended = files_in(data.join("edited"), "html")?
        .into_iter()
        .filter(|it| it.to_string_lossy().ends_with(".fixed.html"));
    for file in files_in(data.join("pages/working"), "html")?.into_iter().chain(mended) {
        others.push((file.strip_prefix(data)?.display().to_string(), read(&file)?));
    }
    for (reply, line) in read_json_lines::<Reply>(data.join("replies.jsonl"))?.into_iter().zip(1..)
    {
        let html = reply.page.and_then(|(start, end)| reply.answer.get(start..end));
        others.extend(html.map(|html| (format!("replies.jsonl:{line}"), html.into())));
    }
    others.retain(|(name, _)| pages.iter().all(|it| it.name != *name));
    pages.extend(others.into_iter().map(|(name, bytes)| page(name, None, bytes)));
    Ok(pages)
}
