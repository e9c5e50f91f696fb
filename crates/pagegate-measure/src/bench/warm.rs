//! The library, called again and again in this process, on a file on disk.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result};
use pagegate_contract::MAX_REPAIR_TIME;
use pagegate_gate::{Candidate, Gate};

use super::floor::Floor;
use super::generate::{self, Kind};
use super::timing::size;
use super::{Bench, Row, Subject, ms, race, time};

const USUAL_BYTES: usize = 120_000;
pub(super) const INFLATED_BYTES: usize = 1_300_000;

#[derive(Default)]
struct Goals {
    times_baseline: Option<f64>,
    within_floor: Option<f64>,
}

pub(super) fn check_rows(bench: &Bench) -> Result<Vec<Row>> {
    let inflated = bench.page.inflated(INFLATED_BYTES)?;
    let usual = Goals { times_baseline: Some(10.0), within_floor: Some(1.3) };
    let large = Goals { times_baseline: Some(40.0), within_floor: None };
    Ok(vec![
        check(bench, "the page", &bench.page.reference, Some(usual))?,
        check(bench, "the page with large images", &inflated.reference, Some(large))?,
    ])
}

pub(super) fn repair_rows(bench: &Bench) -> Result<Vec<Row>> {
    let inflated = bench.page.inflated(INFLATED_BYTES)?;
    let mut rows = vec![
        repair(bench, "the page", &bench.page, Some(1.5))?,
        repair(bench, "the page with large images", &inflated, Some(6.0))?,
    ];
    for kind in [Kind::App, Kind::Minified, Kind::SmallScripts] {
        for bytes in sizes(bench) {
            let broken = generate::with_fault(&generate::page(kind, bytes, 1));
            let subject = Subject::repaired(kind.name(), broken.into())
                .with_context(|| format!("not repaired: {}, {}", kind.name(), size(bytes)))?;
            rows.push(repair(bench, kind.name(), &subject, None)?);
        }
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
            // The baseline cannot parse JSX.
            let goals = (kind != Kind::Jsx).then(Goals::default);
            rows.push(check(bench, kind.name(), generate::page(kind, bytes, 1).as_bytes(), goals)?);
        }
    }
    Ok(rows)
}

fn sizes(bench: &Bench) -> Vec<usize> {
    if bench.quick { vec![USUAL_BYTES] } else { vec![USUAL_BYTES, 10 * USUAL_BYTES] }
}

/// Without `goals`, the baseline does not run.
fn check(bench: &Bench, name: &str, page: &[u8], goals: Option<Goals>) -> Result<Row> {
    let project = bench.project(&name.replace(' ', "-"), page)?;
    let (gate, candidate) = (Gate::default(), Candidate::on_disk(&project, "index.html"));
    let mut floor = Floor::of(page);
    let mut check =
        || time(|| assert!(gate.check(&candidate).is_deliverable(), "{name} is blocked"));
    let [ours, floor] = race(bench.budget(), [&mut check, &mut || time(|| floor.run())]);

    let mut row = Row::new(format!("Check {name}, {}, warm", size(page.len())), ms(ours));
    if let Some(goals) = &goals {
        let baseline = bench.peers.baseline(&project.join("index.html"), bench.budget())?;
        row = row.faster("the baseline", [ours, baseline], goals.times_baseline);
    }
    Ok(row.within("the floor", [ours, floor], goals.and_then(|goals| goals.within_floor)))
}

fn repair(bench: &Bench, name: &str, page: &Subject, goal: Option<f64>) -> Result<Row> {
    let project = bench.project("repair", &page.broken)?;
    let file = project.join("index.html");
    let (gate, candidate) = (Gate::default(), Candidate::on_disk(&project, "index.html"));
    let rewritten = |work: &dyn Fn()| -> Duration {
        // Synced, so that the commit's own sync does not pay for this write.
        fs::write(&file, &page.broken).and_then(|()| fs::File::open(&file)?.sync_all()).unwrap();
        time(work)
    };
    let mut preview = || rewritten(&|| assert!(gate.preview(&candidate).repair().is_some()));
    let mut fix = || rewritten(&|| assert!(gate.fix(&candidate).repair().is_some()));
    let [staging, ours] = race(bench.budget(), [&mut preview, &mut fix]);
    anyhow::ensure!(fs::read(&file)? == page.reference, "{name} was not committed");

    let baseline = bench.peers.baseline(&file, bench.budget())?;
    let errors = if page.patches == 1 { "1 error" } else { &format!("{} errors", page.patches) };
    let work = format!("Repair {errors} and commit: {name}, {}", size(page.broken.len()));
    let row = Row::new(work, format!("{} ({} before the commit)", ms(ours), ms(staging)));
    Ok(row.faster("one baseline check", [ours, baseline], goal))
}
