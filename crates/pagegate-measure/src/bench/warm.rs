//! The library, called again and again in this process, on a file on disk.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use pagegate_contract::{Level, MAX_REPAIR_TIME};
use pagegate_gate::{Candidate, Gate, Settings};

use super::floor::Floor;
use super::generate::{self, Kind};
use super::timer::{Timer, warm};
use super::timing::size;
use super::{Bench, Row, Subject, ms, race, time, tokenizer};

const USUAL_BYTES: usize = 120_000;
pub(super) const INFLATED_BYTES: usize = 1_300_000;

pub(super) fn check_rows(bench: &Bench) -> Result<Vec<Row>> {
    let (page, inflated) = (&bench.page.reference, bench.page.inflated(INFLATED_BYTES)?);
    Ok(vec![
        check(bench, "the page at `syntax`", page, Level::Syntax, Goals::baseline(18.0))?,
        check(bench, "the page", page, Level::Load, Goals::baseline(12.0))?,
        check(
            bench,
            "the page with large images",
            &inflated.reference,
            Level::Load,
            Goals::default(),
        )?,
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
            let within_tokenizer = (kind == Kind::Markup).then_some(1.5);
            let goals =
                Goals { within_tokenizer, has_no_baseline: kind == Kind::Jsx, ..Goals::default() };
            rows.push(check(bench, kind.name(), &page, Level::Load, goals)?);
        }
    }
    Ok(rows)
}

fn sizes(bench: &Bench) -> Vec<usize> {
    if bench.quick { vec![USUAL_BYTES] } else { vec![USUAL_BYTES, 10 * USUAL_BYTES] }
}

#[derive(Default)]
struct Goals {
    times_baseline: Option<f64>,
    /// The tokenizer then takes the floor's place.
    within_tokenizer: Option<f64>,
    /// The baseline cannot parse JSX.
    has_no_baseline: bool,
}

impl Goals {
    fn baseline(times: f64) -> Self {
        Self { times_baseline: Some(times), ..Self::default() }
    }
}

/// A turn of the baseline on `page`, in a process that has warmed up on it.
fn baseline(bench: &Bench, page: PathBuf) -> Result<impl FnMut() -> Duration> {
    let mut node = Command::new("node");
    node.arg(bench.peers.file("timed.mjs")?);
    let timer = Timer::start(node)?;
    let mut turn = move || timer.time("baseline-from-disk", &page);
    race(bench.budget(), [&mut turn]);
    Ok(turn)
}

fn check(bench: &Bench, name: &str, page: &[u8], level: Level, goals: Goals) -> Result<Row> {
    let project = bench.project(&name.replace([' ', '`'], "-"), page)?;
    let gate = Gate::new(Settings { level, ..Settings::default() });
    let (candidate, mut floor) = (Candidate::on_disk(&project, "index.html"), Floor::of(page));
    let check = || time(|| assert!(gate.check(&candidate).is_deliverable(), "{name} is blocked"));
    let mut least = || match goals.within_tokenizer {
        Some(_) => time(|| tokenizer::pass(page)),
        None => time(|| floor.run()),
    };
    let (mut check, mut least) = (|| warm(check), || warm(&mut least));
    let other = if goals.within_tokenizer.is_some() { "the tokenizer" } else { "the floor" };
    let row = |times: [Duration; 2]| {
        let row = Row::new(format!("Check {name}, {}", size(page.len())), ms(times[0]));
        row.within(other, times, goals.within_tokenizer)
    };
    if goals.has_no_baseline {
        return Ok(row(race(bench.budget() * 2, [&mut check, &mut least])));
    }
    let mut baseline = baseline(bench, project.join("index.html"))?;
    let [ours, least, baseline] = race(bench.budget() * 2, [&mut check, &mut least, &mut baseline]);
    Ok(row([ours, least]).faster("the baseline", [ours, baseline], goals.times_baseline))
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
    let repaired = bench.project("repaired", &page.reference)?;
    let working = Candidate::on_disk(&repaired, "index.html");
    let check = || time(|| assert!(gate.check(&working).is_deliverable()));
    let fix = || rewritten(&|| assert!(gate.fix(&candidate).repair().is_some()));
    let mut baseline = baseline(bench, repaired.join("index.html"))?;
    let [ours, check, baseline] =
        race(bench.budget() * 2, [&mut || warm(fix), &mut || warm(check), &mut baseline]);
    anyhow::ensure!(fs::read(&file)? == page.reference, "{name} was not committed");

    let errors = if page.patches == 1 { "1 error" } else { &format!("{} errors", page.patches) };
    let work = format!("Repair {errors} and commit: {name}, {}", size(page.broken.len()));
    let row = Row::new(work, ms(ours)).within("its check", [ours, check], most_checks);
    Ok(row.faster("a baseline check", [ours, baseline], times_baseline))
}
