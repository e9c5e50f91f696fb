//! Starts the harness's programs, waits for them without missing Ctrl-C or the timeout, and makes
//! sure that none of them outlives the harness.

use std::{
    cell::Cell,
    collections::HashSet,
    ffi::OsString,
    os::unix::process::CommandExt,
    process::Output,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use duct::{Expression, Handle};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use sysinfo::{
    Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, Signal, System, UpdateKind,
};

use super::receipt::Cleanup;

/// Set for every program that the harness starts, to find those that leave the process tree.
const MARK_VARIABLE: &str = "PAGEGATE_ACCEPTANCE";
/// The time that a process has to end after each signal.
const GRACE: Duration = Duration::from_secs(5);
const SHORTEST_PAUSE: Duration = Duration::from_millis(2);
const LONGEST_PAUSE: Duration = Duration::from_millis(200);

pub(super) struct Supervisor {
    mark: String,
    interrupted: Arc<AtomicBool>,
    timeout: Cell<Option<(Instant, Duration)>>,
}

impl Supervisor {
    pub(super) fn new() -> Result<Self> {
        let interrupted = Arc::default();
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            signal_hook::flag::register(signal, Arc::clone(&interrupted))?;
        }
        // Orphans then stay among our descendants, even those that clear their environment.
        #[cfg(target_os = "linux")]
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        let mark = format!("{}-{}", std::process::id(), jiff::Timestamp::now().as_nanosecond());
        Ok(Self { mark, interrupted, timeout: Cell::default() })
    }

    pub(super) fn set_timeout(&self, timeout: Duration) {
        self.timeout.set(Some((Instant::now(), timeout)));
    }

    pub(super) fn clear_timeout(&self) {
        self.timeout.set(None);
    }

    pub(super) fn check_signals(&self) -> Result<()> {
        ensure!(!self.interrupted.load(Ordering::Relaxed), "interrupted by a signal");
        Ok(())
    }

    /// Fails once a signal has come or the time is up.
    pub(super) fn check(&self) -> Result<()> {
        self.check_signals()?;
        if let Some((since, timeout)) = self.timeout.get() {
            ensure!(since.elapsed() < timeout, "timed out after {} ms", timeout.as_millis());
        }
        Ok(())
    }

    /// Starts a program in a group of its own: Ctrl-C reaches the harness, which stops it in order.
    pub(super) fn start(&self, program: &Expression) -> Result<Handle> {
        let mark = self.mark.clone();
        let program = program.stdin_null().unchecked().before_spawn(move |command| {
            command.env(MARK_VARIABLE, &mark).process_group(0);
            Ok(())
        });
        Ok(program.start()?)
    }

    /// Runs a program to its end. If the wait is cut short, [`Self::sweep`] ends the program.
    pub(super) fn run(&self, program: &Expression) -> Result<Output> {
        let handle = self.start(program)?;
        self.wait_for(|| Ok(handle.try_wait()?.cloned()))
    }

    /// Polls until there is a value, a signal comes, or the time is up.
    pub(super) fn wait_for<T>(&self, mut poll: impl FnMut() -> Result<Option<T>>) -> Result<T> {
        let started = Instant::now();
        loop {
            self.check()?;
            if let Some(value) = poll()? {
                return Ok(value);
            }
            thread::sleep((started.elapsed() / 10).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
        }
    }

    /// Ends all that the harness started and that is still alive, and notes what it could not.
    pub(super) fn sweep(&self, cleanup: &mut Cleanup) {
        let mut table = match ProcessTable::new(&self.mark) {
            Ok(table) => table,
            Err(error) => return cleanup.doubt(format!("cannot list processes: {error}")),
        };
        cleanup.forced.extend(table.ours().into_iter().map(describe));
        for signal in [Signal::Term, Signal::Kill] {
            let started = Instant::now();
            let mut signalled = HashSet::new();
            while started.elapsed() < GRACE {
                let alive = table.ours();
                if alive.is_empty() {
                    return;
                }
                for process in alive.into_iter().filter(|process| signalled.insert(process.pid())) {
                    process.kill_with(signal);
                }
                thread::sleep(Duration::from_millis(20));
            }
        }
        for process in table.ours() {
            cleanup.doubt(format!("{} is still alive", describe(process)));
        }
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        if thread::panicking() {
            self.sweep(&mut Cleanup::default());
        }
    }
}

fn describe(process: &Process) -> String {
    format!("{} ({})", process.name().display(), process.pid())
}

struct ProcessTable {
    system: System,
    harness: Pid,
    mark: OsString,
}

impl ProcessTable {
    fn new(mark: &str) -> Result<Self> {
        let harness = Pid::from_u32(std::process::id());
        let mark = format!("{MARK_VARIABLE}={mark}").into();
        let mut table = Self { system: System::new()?, harness, mark };
        table.ours();
        // An empty answer means something only from a table that works.
        ensure!(table.system.process(harness).is_some(), "the harness itself is not listed");
        Ok(table)
    }

    /// The living processes that carry the mark, or descend from one that does or from the harness.
    fn ours(&mut self) -> Vec<&Process> {
        let details =
            ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
        self.system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
        let processes = self.system.processes();
        let is_ours = |process| {
            let parent = |child: &&Process| processes.get(&child.parent()?);
            // A reused process id could make a loop of parents.
            let mut lineage = std::iter::successors(Some(process), parent).take(processes.len());
            lineage
                .any(|one| one.parent() == Some(self.harness) || one.environ().contains(&self.mark))
        };
        let alive = processes.values().filter(|process| process.status() != ProcessStatus::Zombie);
        alive.filter(|&process| is_ours(process)).collect()
    }
}
