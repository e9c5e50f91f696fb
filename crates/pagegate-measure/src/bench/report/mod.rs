//! `pagegate report` on a million records.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use pagegate_contract::Attribution;
use pagegate_contract::record::CaseStatus;
use pagegate_gate::{Candidate, Gate};
use pagegate_outcomes::Record;
use serde_json::Value;

use super::process::Call;
use super::timing::size;
use super::{Bench, Row, ms, race, time};

const MOST_TIME: Duration = Duration::from_secs(3);
const MOST_MEGABYTES: f64 = 200.0;
/// Of each ten Runs, one is recovered and one is blocked and the next is its retry.
const CYCLE: usize = 10;
const MODELS: usize = 50;
/// In milliseconds.
const START: u64 = 1_767_571_200_000;
const YEAR: u64 = 364 * 24 * 60 * 60 * 1000;

pub(super) fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let count = if bench.quick { 10_000 } else { 1_000_000 };
    let file = bench.folder("report")?.join("records.jsonl");
    write_records(bench, &file, count)?;
    let report = || {
        let mut command = Command::new(&bench.pagegate);
        command.args(["report", "--format", "json"]).arg(&file);
        command
    };

    let figures: Value = serde_json::from_slice(&report().output()?.stdout)?;
    let group = &figures["groups"][0];
    let counted =
        ["eligibleObserved", "recovered", "blocked", "savedByRetry"].map(|name| &group[name]);
    ensure!(
        counted == [count, count / CYCLE, count / CYCLE, count / CYCLE],
        "the report is wrong: {figures}"
    );

    let mut call = Call { command: report(), input: None, code: 0 };
    let read = || io::copy(&mut File::open(&file)?, &mut io::sink());
    let [ours, floor] = race(bench.budget() * 4, [&mut || call.run(), &mut || time(read)]);
    let megabytes = call.peak_megabytes()?;
    let work = format!(
        "`pagegate report`, {count} records of a year and {MODELS} models, {}",
        size(read()? as usize)
    );
    let row = Row::new(work, format!("{}, {megabytes:.0} MB", ms(ours)))
        .beside(format!(
            "{:.0}× a bare read of the file ({})",
            ours.div_duration_f64(floor),
            ms(floor)
        ))
        .goal(format!("under {MOST_TIME:?}"), ours < MOST_TIME)
        .goal(format!("under {MOST_MEGABYTES} MB"), megabytes < MOST_MEGABYTES);
    Ok(vec![row])
}

/// Records of the real gate, each with an id, a time and timings of its own.
fn write_records(bench: &Bench, file: &Path, count: usize) -> Result<()> {
    let record_of = |page: &[u8]| {
        let report = Gate::default().fix(&Candidate::in_memory("index.html", page));
        report.record(String::new(), &Attribution::default())
    };
    let pages = [&bench.page.broken[..], b"<script>let a = ;</script>", &bench.page.reference];
    let kinds: [Record; 3] = pages.map(record_of);

    let mut out = BufWriter::new(File::create(file)?);
    for index in 0..count {
        let mut record = kinds[(index % CYCLE).min(2)].clone();
        record.run_id = uuid::Uuid::from_u128(index as u128).to_string();
        record.at = Some(START + index as u64 * YEAR / count as u64);
        record.case_id =
            Some(format!("task-{}", if index % CYCLE == 2 { index - 1 } else { index }));
        record.case_status = (index % CYCLE != 1).then_some(CaseStatus::Succeeded);
        let model = format!("model-{}", index / CYCLE % MODELS);
        record.labels.add("model", &model).map_err(anyhow::Error::msg)?;
        let timings = &mut record.deliverable_syntax.as_mut().expect("the gate ran").timings;
        let spread = 1.0 + (index * 7_919 % 10_007) as f64 / 10_007.0;
        for timing in
            [&mut timings.checker_duration_ms, &mut timings.repair_to_terminal_duration_ms]
        {
            *timing = timing.map(|milliseconds| milliseconds * spread);
        }
        serde_json::to_writer(&mut out, &record)?;
        writeln!(out)?;
    }
    Ok(out.flush()?)
}
