//! The library, called again and again in this process, on a file on disk.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use pagegate_contract::{Level, MAX_REPAIR_TIME};
use pagegate_gate::{Candidate, Gate, Settings};

use super::floor::Floor;
use super::generate::{self, Kind};
use super::timing::size;
use super::{Bench, Row, Subject, ms, race, time, tokenizer};

const USUAL_BYTES: usize = 120_000;
pub(super) const INFLATED_BYTES: usize = 1_300_000;

pub(super) fn check_rows(bench: &Bench) -> Result<Vec<Row>> {
    let (page, inflated) = (&bench.page.reference, bench.page.inflated(INFLATED_BYTES)?);
    Ok(vec![
        Check::of(bench, "the page at `syntax`", page, Level::Syntax)?.beside_all(Some(18.0))?,
        Check::of(bench, "the page", page, Level::Load)?.beside_all(Some(12.0))?,
        Check::of(bench, "the page with large images", &inflated.reference, Level::Load)?
            .beside_all(None)?,
    ])
}

pub(super) fn repair_rows(bench: &Bench) -> Result<Vec<Row>> {
    let inflated = bench.page.inflated(INFLATED_BYTES)?;
    let mut rows = vec![
        repair(bench, "the page", &bench.page, Some(3.0), None)?,
        repair(bench, "the page with large images", &inflated, Some(6.0), None)?,
    ];
    for (kind, most_checks) in
        [(Kind::App, None), (Kind::Minified, Some(1.5)), (Kind::SmallScripts, None)]
    {
        let broken = generate::with_fault(&generate::page(kind, *sizes(bench).last().unwrap(), 1));
        let subject = Subject::repaired(kind.name(), broken.into())
            .with_context(|| format!("not repaired: {}", kind.name()))?;
        rows.push(repair(bench, kind.name(), &subject, None, most_checks)?);
    }
    Ok(rows)
}

/// Without a data folder, the faults are injected into generated pages.
pub(super) fn refusal_rows(bench: &Bench) -> Result<Vec<Row>> {
    let (name, pages) = match &bench.data {
        Some(data) => ("real", data.clone()),
        None => {
            let folder = bench.folder("refusal")?;
            for (seed, kind) in (0..if bench.quick { 6 } else { 60 }).zip(Kind::ALL.iter().cycle())
            {
                fs::write(
                    folder.join(format!("{seed}.html")),
                    generate::page(*kind, 30_000, seed),
                )?;
            }
            ("generated", folder)
        }
    };
    let times = crate::eval::refusal_times(&pages, bench.quick)?;
    anyhow::ensure!(!times.is_empty(), "no mutant of {} was refused", pages.display());
    let [p50, p99, most] = [50, 99, 100].map(|rank| times[(times.len() * rank).div_ceil(100) - 1]);
    let work = format!("Refuse a page: {} mutants of {name} pages", times.len());
    let row = Row::new(work, format!("p50 {}, p99 {}, at most {}", ms(p50), ms(p99), ms(most)))
        .goal("p99 under 50 ms", p99 < Duration::from_millis(50))
        .goal("none uses up its second", most < MAX_REPAIR_TIME);
    Ok(vec![row])
}

pub(super) fn kind_rows(bench: &Bench) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for kind in Kind::ALL {
        for bytes in sizes(bench) {
            let page = generate::page(kind, bytes, 1).into_bytes();
            let check = Check::of(bench, kind.name(), &page, Level::Load)?;
            rows.push(match kind {
                // The baseline cannot parse it.
                Kind::Jsx => check.beside_floor().0,
                Kind::Markup => {
                    let mut pass = || tokenizer::pass(&page);
                    check
                        .with_baseline(check.beside("the tokenizer", &mut pass, Some(1.5)), None)?
                }
                _ => check.beside_all(None)?,
            });
        }
    }
    Ok(rows)
}

fn sizes(bench: &Bench) -> Vec<usize> {
    if bench.quick { vec![USUAL_BYTES] } else { vec![USUAL_BYTES, 10 * USUAL_BYTES] }
}

/// The check of one working page.
struct Check<'a> {
    bench: &'a Bench,
    name: &'a str,
    page: &'a [u8],
    project: PathBuf,
    gate: Gate,
}

impl<'a> Check<'a> {
    fn of(bench: &'a Bench, name: &'a str, page: &'a [u8], level: Level) -> Result<Self> {
        let project = bench.project(&name.replace([' ', '`'], "-"), page)?;
        let gate = Gate::new(Settings { level, ..Settings::default() });
        Ok(Self { bench, name, page, project, gate })
    }

    /// The row, and the check's own time.
    fn beside(&self, other: &str, run: &mut dyn FnMut(), most: Option<f64>) -> (Row, Duration) {
        let (name, candidate) = (self.name, Candidate::on_disk(&self.project, "index.html"));
        let mut check =
            || time(|| assert!(self.gate.check(&candidate).is_deliverable(), "{name} is blocked"));
        let times = race(self.bench.budget(), [&mut check, &mut || time(&mut *run)]);
        let row = Row::new(format!("Check {name}, {}", size(self.page.len())), ms(times[0]));
        (row.within(other, times, most), times[0])
    }

    fn beside_floor(&self) -> (Row, Duration) {
        let mut floor = Floor::of(self.page);
        self.beside("the floor", &mut || floor.run(), None)
    }

    fn with_baseline(&self, (row, ours): (Row, Duration), least: Option<f64>) -> Result<Row> {
        let page = self.project.join("index.html");
        let baseline = self.bench.peers.baseline(&page, self.bench.budget())?;
        Ok(row.faster("the baseline", [ours, baseline], least))
    }

    fn beside_all(&self, times_baseline: Option<f64>) -> Result<Row> {
        self.with_baseline(self.beside_floor(), times_baseline)
    }
}

fn repair(
    bench: &Bench,
    name: &str,
    page: &Subject,
    times_baseline: Option<f64>,
    most_checks: Option<f64>,
) -> Result<Row> {
    let project = bench.project("repair", &page.broken)?;
    let file = project.join("index.html");
    let (gate, candidate) = (Gate::default(), Candidate::on_disk(&project, "index.html"));
    let rewritten = |work: &dyn Fn()| -> Duration {
        // Synced, so that the commit's own sync does not pay for this write.
        fs::write(&file, &page.broken).and_then(|()| fs::File::open(&file)?.sync_all()).unwrap();
        time(work)
    };
    let working = Candidate::on_disk(bench.project("repaired", &page.reference)?, "index.html");
    let mut check = || time(|| assert!(gate.check(&working).is_deliverable()));
    let mut fix = || rewritten(&|| assert!(gate.fix(&candidate).repair().is_some()));
    let times = race(bench.budget(), [&mut fix, &mut check]);
    anyhow::ensure!(fs::read(&file)? == page.reference, "{name} was not committed");

    let baseline = bench.peers.baseline(&file, bench.budget())?;
    let errors = if page.patches == 1 { "1 error" } else { &format!("{} errors", page.patches) };
    let work = format!("Repair {errors} and commit: {name}, {}", size(page.broken.len()));
    let row = Row::new(work, ms(times[0])).within("its check", times, most_checks);
    Ok(row.faster("a baseline check", [times[0], baseline], times_baseline))
}
