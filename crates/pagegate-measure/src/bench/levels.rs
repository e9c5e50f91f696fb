//! What the level `load` costs beside `syntax`.

use std::fs;

use anyhow::Result;
use pagegate_contract::Level;
use pagegate_gate::{Candidate, Gate, Settings};

use super::generate::{self, Kind};
use super::{Bench, Row, ms, race, time};

const MOST_RATIO: f64 = 1.5;

pub(super) fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let mut rows = vec![compare(bench, "the page", &[bench.page.reference.to_vec()])];
    for kind in Kind::ALL {
        rows.push(compare(bench, kind.name(), &[generate::page(kind, 120_000, 1).into_bytes()]));
    }
    if let Some(data) = &bench.data {
        let files = fs::read_dir(data.join("pages/working"))?;
        let pages = files.map(|file| Ok(fs::read(file?.path())?)).collect::<Result<Vec<_>>>()?;
        rows.push(compare(bench, &format!("{} real pages", pages.len()), &pages));
    }
    Ok(rows)
}

fn compare(bench: &Bench, name: &str, pages: &[Vec<u8>]) -> Row {
    let candidates: Vec<_> =
        pages.iter().map(|it| Candidate::in_memory("index.html", &**it)).collect();
    let check_all = |level| {
        let gate = Gate::new(Settings { level, ..Settings::default() });
        time(|| candidates.iter().for_each(|it| drop(gate.check(it))))
    };
    let [load, syntax] =
        race(bench.budget(), [&mut || check_all(Level::Load), &mut || check_all(Level::Syntax)]);
    let ratio = load.div_duration_f64(syntax);
    Row::new(format!("Check {name} at `load`, in memory"), ms(load))
        .beside(format!("{ratio:.2}× the level `syntax` ({})", ms(syntax)))
        .goal(format!("within {MOST_RATIO}×"), ratio <= MOST_RATIO)
}
