//! From an agent's exit to the terminal at the client, for a working page.

use std::{
    fs,
    io::Write,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use pagegate_contract::{CheckStatus, RunStatus};

use super::served::{Served, await_event, await_terminal};
use crate::bench::{Bench, Row, median, ms};

/// Touches the page, then waits on a named pipe. The clock starts as the bench releases it, so
/// the agent's own exit is inside the measured time.
const AGENT: &str = "touch index.html; echo ready; read line < ../../../release";

pub(in crate::bench) fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let daemon = Served::start(bench, &["sh", "-c", AGENT], "")?;
    let sizes = if bench.quick { [10, 50, 500] } else { [10, 1000, 10_000] };
    let [small, medium, large] = sizes.map(|files| measure(bench, &daemon, files));
    let (small, medium, large) = (small?, medium?, large?);
    let work = |files| format!("HTTP Run, agent's exit to terminal, project of {files} files");
    let ratio = small.div_duration_f64(bench.bare_check());
    let growth = large.div_duration_f64(medium);
    Ok(vec![
        Row::new(work(sizes[0]), ms(small))
            .beside(format!("{ratio:.1}× the bare check"))
            .goal("within 10× of the bare check", ratio <= 10.0),
        Row::new(work(sizes[1]), ms(medium)),
        Row::new(work(sizes[2]), ms(large))
            .beside(format!("{growth:.1}× the time for 10× the files"))
            .goal("no worse than linear", growth <= 10.0),
    ])
}

fn measure(bench: &Bench, daemon: &Served, files: usize) -> Result<Duration> {
    let project = format!("files-{files}");
    let folder = daemon.project(&project)?;
    fill(&folder, files, &bench.page.reference)?;
    let pipe = folder.join("../../../release");
    if !pipe.exists() {
        duct::cmd!("mkfifo", &pipe).run()?;
    }
    let round = |_| {
        let mut events = daemon.run(&project)?;
        await_event(&mut events, "agent")?;
        let mut release = fs::File::options().write(true).open(&pipe)?;
        // A real agent takes seconds, by when the worker is long idle.
        thread::sleep(Duration::from_millis(30));
        let start = Instant::now();
        release.write_all(b"\n")?;
        let run = await_terminal(&mut events)?;
        let elapsed = start.elapsed();
        let verdict = run.deliverable_syntax_validation.map(|it| it.result.status);
        ensure!((run.status, verdict) == (RunStatus::Succeeded, Some(CheckStatus::Pass)));
        Ok(elapsed)
    };
    Ok(median((0..if bench.quick { 3 } else { 41 }).map(round).collect::<Result<_>>()?))
}

/// All are code files, a hundred to a folder: the kind that costs a snapshot the most.
fn fill(folder: &Path, files: usize, page: &[u8]) -> Result<()> {
    fs::write(folder.join("index.html"), page)?;
    for number in 1..files {
        let part = folder.join(format!("part-{}", number / 100));
        fs::create_dir_all(&part)?;
        fs::write(part.join(format!("module-{number}.js")), "export {};\n")?;
    }
    Ok(())
}
