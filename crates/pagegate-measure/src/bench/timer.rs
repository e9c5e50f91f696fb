//! Another process, which times each call in itself, and so can take turns with this one.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::median;

/// A turn ends after so many calls, or once it has taken this long.
const CALLS_IN_A_TURN: usize = 9;
const LONGEST_TURN: Duration = Duration::from_millis(250);

pub(super) struct Timer(RefCell<(Child, BufReader<ChildStdout>)>);

/// The first call after another's turn finds the processor's caches cold.
pub(super) fn warm(mut call: impl FnMut() -> Duration) -> Duration {
    let (start, mut times) = (Instant::now(), vec![call()]);
    while times.len() < CALLS_IN_A_TURN && start.elapsed() < LONGEST_TURN {
        times.push(call());
    }
    median(times)
}

impl Timer {
    pub(super) fn start(mut command: Command) -> Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(child.stdout.take().expect("it is piped"));
        Ok(Self((child, answers).into()))
    }

    pub(super) fn time(&self, work: &str, page: &Path) -> Duration {
        warm(|| self.time_once(work, page))
    }

    pub(super) fn time_once(&self, work: &str, page: &Path) -> Duration {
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
