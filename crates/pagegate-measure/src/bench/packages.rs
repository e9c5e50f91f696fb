//! The npm and Python packages, as `cargo xtask package` builds them.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::timer::{Timer, warm};
use super::{Bench, Row, ms, race, samples};

const TIMES_BASELINE: f64 = 5.0;
const WITHIN_RUST: f64 = 1.2;

pub(super) fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let (node, python) = start(bench)?;
    let mut rows = Vec::new();
    for (index, sample) in samples::all(bench)?.into_iter().enumerate() {
        let (verb, has_goal) = (sample.verb, index == 0);
        let working = bench.project("packages", sample.as_page.as_bytes())?.join("index.html");
        let file = working.with_file_name("input.json");
        std::fs::write(&file, sample.json())?;
        let work = |language| format!("{language} `{verb}`, {}", sample.name);

        // The first race lets the engine optimise both.
        let in_node = || {
            race(
                bench.budget() * 2,
                [&mut || node.time(verb.into(), &file), &mut || node.time("baseline", &working)],
            )
        };
        let times = (in_node(), in_node()).1;
        let row = Row::new(work("JavaScript"), ms(times[0]));
        rows.push(row.faster("a baseline check", times, has_goal.then_some(TIMES_BASELINE)));

        let times = race(
            bench.budget() * 2,
            [&mut || python.time(verb.into(), &file), &mut || warm(|| sample.bare_call())],
        );
        rows.push(Row::new(work("Python"), ms(times[0])).within(
            "Rust",
            times,
            has_goal.then_some(WITHIN_RUST),
        ));
        if has_goal {
            let times = race(
                bench.budget(),
                [&mut || python.time_once("many", &file), &mut || python.time("check", &file)],
            );
            let row = Row::new(
                "Python `check_many`, the page 100 times",
                format!("{} for each", ms(times[0])),
            );
            rows.push(row.faster("one at a time", times, None));
        }
    }
    Ok(rows)
}

fn start(bench: &Bench) -> Result<(Timer, Timer)> {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let build = duct::cmd!("cargo", "xtask", "package").dir(&repository).stdout_to_stderr();
    // Build scripts watch these, which cargo set for xtask.
    let own = std::env::vars()
        .map(|(name, _)| name)
        .filter(|it| it.starts_with("CARGO_PKG_") || it.starts_with("CARGO_MANIFEST_"));
    own.fold(build, |build, name| build.env_remove(name))
        .run()
        .context("cannot build the packages")?;
    let built = |start: &str, end: &str| -> Result<PathBuf> {
        let files = repository.join("target/packages").read_dir()?.flatten().map(|it| it.path());
        let is_it = |name: &str| name.starts_with(start) && name.ends_with(end);
        files
            .into_iter()
            .find(|it| is_it(&it.file_name().unwrap_or_default().to_string_lossy()))
            .context("a package is missing")
    };
    let (folder, name) =
        (bench.folder("installed")?, concat!("pagegate-", env!("CARGO_PKG_VERSION")));
    duct::cmd!("tar", "-xzf", built(name, ".tgz")?, "-C", &folder).run()?;
    duct::cmd!("python3", "-m", "zipfile", "-e", built(name, ".whl")?, &folder).run()?;

    let (mut node, mut python) = (Command::new("node"), Command::new("python3"));
    node.arg(bench.peers.file("timed.mjs")?).arg(folder.join("package/src/node.js"));
    python.arg(bench.peers.file("timed.py")?).env("PYTHONPATH", &folder);
    Ok((Timer::start(node)?, Timer::start(python)?))
}
