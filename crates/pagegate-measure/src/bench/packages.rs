//! The npm and Python packages, as `cargo xtask package` builds them.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Bench, Row, median, ms, race, samples};

const TIMES_BASELINE: f64 = 5.0;
const WITHIN_RUST: f64 = 1.2;
const CALLS_IN_A_TURN: usize = 9;

/// A process that times each call in itself.
struct Timer(RefCell<(Child, BufReader<ChildStdout>)>);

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

/// The first call after another's turn finds the processor's caches cold.
fn warm(call: impl FnMut() -> Duration) -> Duration {
    median(std::iter::repeat_with(call).take(CALLS_IN_A_TURN).collect())
}

impl Timer {
    fn start(mut command: Command) -> Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(child.stdout.take().expect("it is piped"));
        Ok(Self((child, answers).into()))
    }

    fn time(&self, work: &str, page: &Path) -> Duration {
        warm(|| self.time_once(work, page))
    }

    fn time_once(&self, work: &str, page: &Path) -> Duration {
        let ((child, answers), mut line) = (&mut *self.0.borrow_mut(), String::new());
        let asked =
            writeln!(child.stdin.as_ref().expect("it is piped"), "{work} {}", page.display());
        asked.and_then(|()| answers.read_line(&mut line)).expect("the timer runs");
        Duration::from_secs_f64(line.trim().parse::<f64>().expect("the timer answers") / 1e3)
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        // This closes its input, at which it ends.
        self.0.get_mut().0.wait().ok();
    }
}
