//! A thousand Runs of the broken page, two hundred at a time.

use std::{
    fs,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use pagegate_contract::RunStatus;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::served::{Served, await_terminal};
use crate::bench::{Bench, Row};

/// The most that the peak may grow from the first half of the Runs to the second.
const FLAT: f64 = 1.15;

pub(in crate::bench) fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let (total, in_flight) = if bench.quick { (40, 8) } else { (1000, 200) };
    let page = bench.project("broken", &bench.page.broken)?.join("index.html");
    let mut rows = Vec::new();
    for (label, settings) in [
        ("default settings", String::new()),
        ("all with a running agent", format!("max_parallel_runs = {in_flight}")),
    ] {
        let daemon =
            Served::start(bench, &["cp", page.to_str().context("UTF-8")?, "."], &settings)?;
        let Load { right, elapsed, peaks: [early, late] } =
            apply(bench, &daemon, total, in_flight)?;
        let rate = total as f64 / elapsed.as_secs_f64();
        let work = format!("{total} HTTP Runs of the broken page, {in_flight} in flight, {label}");
        rows.push(
            Row::new(work, format!("{rate:.0} Runs a second"))
                .beside(format!("{right} delivered the reference"))
                .goal("all right", right == total),
        );
        rows.push(
            Row::new("The daemon's peak memory meanwhile", format!("{:.1} MB", early.max(late)))
                .beside(format!("{early:.1} MB in the first half, {late:.1} MB in the second"))
                .goal("under 100 MB, and flat", early.max(late) < 100.0 && late <= early * FLAT),
        );
    }
    Ok(rows)
}

struct Load {
    right: usize,
    elapsed: Duration,
    /// Resident megabytes, in each half of the Runs.
    peaks: [f64; 2],
}

fn apply(bench: &Bench, daemon: &Served, total: usize, in_flight: usize) -> Result<Load> {
    let (next, right, start) = (AtomicUsize::new(0), AtomicUsize::new(0), Instant::now());
    let reference = &bench.page.reference;
    let client = || -> Result<()> {
        while let number = next.fetch_add(1, Relaxed)
            && number < total
        {
            let project = format!("p{number}");
            let folder = daemon.project(&project)?;
            let run = await_terminal(&mut daemon.run(&project)?)?;
            let page = daemon.get(&format!("projects/{project}/raw/index.html"))?.read_to_vec()?;
            let is_alone = fs::read_dir(folder)?.count() == 1;
            match run.status == RunStatus::Succeeded && page == *reference && is_alone {
                true => drop(right.fetch_add(1, Relaxed)),
                false => eprintln!("{project} is wrong: {}", run.error.unwrap_or_default()),
            }
        }
        Ok(())
    };

    let (mut system, pid) = (System::new()?, Pid::from_u32(daemon.pid()));
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    let mut peaks = [0.0_f64; 2];
    thread::scope(|scope| {
        let clients: Vec<_> = (0..in_flight).map(|_| scope.spawn(client)).collect();
        while !clients.iter().all(|client| client.is_finished()) {
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, memory);
            let megabytes = system.process(pid).map_or(0, |it| it.memory()) as f64 / 1e6;
            let peak = &mut peaks[usize::from(right.load(Relaxed) >= total / 2)];
            *peak = peak.max(megabytes);
            thread::sleep(Duration::from_millis(10));
        }
        clients.into_iter().try_for_each(|client| client.join().expect("a client panicked"))
    })?;
    Ok(Load { right: right.into_inner(), elapsed: start.elapsed(), peaks })
}
