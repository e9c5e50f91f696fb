//! `pagegate report` on a million records.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use pagegate_contract::RunStatus;
use pagegate_gate::{Candidate, Gate};
use pagegate_outcomes::{Record, project};
use serde_json::Value;

use super::process::Call;
use super::timing::size;
use super::{Bench, Row, ms, race, time};

const MOST_TIME: Duration = Duration::from_secs(3);
const MOST_MEGABYTES: f64 = 200.0;
/// Of each ten Runs, one is recovered and one is blocked. Their records are the longest.
const CYCLE: usize = 10;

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
    let counted = ["eligibleObserved", "recovered", "blocked"].map(|name| &group[name]);
    ensure!(counted == [count, count / CYCLE, count / CYCLE], "the report is wrong: {figures}");

    let mut call = Call { command: report(), input: None, code: 0 };
    let read = || io::copy(&mut File::open(&file)?, &mut io::sink());
    let [ours, floor] = race(bench.budget() * 4, [&mut || call.run(), &mut || time(read)]);
    let megabytes = call.peak_megabytes()?;
    let work = format!("`pagegate report`, {count} records, {}", size(read()? as usize));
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

/// Records of the real gate, each with an id and timings of its own.
fn write_records(bench: &Bench, file: &Path, count: usize) -> Result<()> {
    let record_of = |page: &[u8]| {
        let report = Gate::default().fix(&Candidate::in_memory("index.html", page));
        let status = if report.is_deliverable() { RunStatus::Succeeded } else { RunStatus::Failed };
        project("", None, status, Some(&report.validation))
    };
    let pages = [&bench.page.broken[..], b"<script>let a = ;</script>", &bench.page.reference];
    let kinds: [Record; 3] = pages.map(record_of);

    let mut out = BufWriter::new(File::create(file)?);
    for index in 0..count {
        let mut record = kinds[(index % CYCLE).min(2)].clone();
        record.run_id = uuid::Uuid::from_u128(index as u128).to_string();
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
