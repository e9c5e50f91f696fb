//! Finds the processes of a Run and stops them: SIGTERM, a grace period, SIGKILL.

use std::{
    collections::{HashMap, HashSet},
    ffi::OsString,
    thread,
    time::{Duration, Instant},
};

use rustix::process::Signal;
use sysinfo::{
    Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind,
};

use crate::RunSettings;

const FIRST_PAUSE: Duration = Duration::from_millis(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(50);

/// The variable that marks a Run's processes. The id is in its name, so that a Run inside a Run
/// carries both marks.
pub(crate) fn mark(run_id: &str) -> (String, &'static str) {
    (format!("PAGEGATE_RUN_{}", run_id.replace('-', "_")), "1")
}

/// The processes that some Runs started.
#[derive(Default)]
pub(crate) struct Family {
    /// Whether the children of this process and the session that it leads belong, as in a worker.
    own_children: bool,
    /// Environment entries whose bearers belong.
    marks: HashSet<OsString>,
    /// Those found so far. They still belong after they lose their parent.
    known: HashSet<Identity>,
    /// The sessions that those have led. An id is not reused while its session has members.
    sessions: HashSet<Pid>,
}

/// Process ids are reused, so an id alone names nobody.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Identity {
    pid: Pid,
    started: u64,
}

impl Identity {
    fn of(process: &Process) -> Self {
        Self { pid: process.pid(), started: process.start_time() }
    }
}

impl Family {
    /// Whatever carries the mark of one of these Runs, and its descendants.
    pub(crate) fn marked<'a>(run_ids: impl IntoIterator<Item = &'a str>) -> Self {
        let marks = run_ids.into_iter().map(mark).map(|(name, value)| format!("{name}={value}"));
        Self { marks: marks.map(OsString::from).collect(), ..Self::default() }
    }

    /// Everything that this worker started. A worker that adopts orphans needs no mark for that.
    pub(crate) fn of_worker(run_id: &str, adopts_orphans: bool) -> Self {
        Self { own_children: true, ..Self::marked((!adopts_orphans).then_some(run_id)) }
    }

    /// Notes the members that ancestry shows now. macOS hides the environment of its own programs,
    /// such as the shells, so the mark cannot find those once they are orphans.
    pub(crate) fn take_census(&mut self) {
        self.search(UpdateKind::Never);
    }

    /// Stops the family, and says whether it is gone. `is_gone` is asked before each search and
    /// knows better than a search where it answers, since a search is not one instant.
    pub(crate) fn settle(
        mut self,
        settings: &RunSettings,
        mut is_gone: impl FnMut() -> Option<bool>,
    ) -> bool {
        let kill_at = Instant::now() + settings.grace.0;
        let mut give_up_at = None;
        let mut terminated = HashSet::new();
        let mut pause = FIRST_PAUSE;
        loop {
            let gone = is_gone();
            if gone == Some(true) {
                return true;
            }
            let environment =
                if self.marks.is_empty() { UpdateKind::Never } else { UpdateKind::Always };
            let Some(living) = self.search(environment) else { return false };
            if gone.is_none() && living.is_empty() {
                return true;
            }
            let now = Instant::now();
            for member in living {
                if now >= kill_at {
                    send(member, Signal::KILL);
                } else if terminated.insert(member) {
                    send(member, Signal::TERM);
                    // A stopped process would not see the first signal.
                    send(member, Signal::CONT);
                }
            }
            if now >= kill_at && now >= *give_up_at.get_or_insert(now + settings.kill_timeout.0) {
                return false;
            }
            thread::sleep(pause);
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    /// The living members, parents first, or `None` if the system's processes cannot be listed.
    fn search(&mut self, environment: UpdateKind) -> Option<Vec<Identity>> {
        let system = look_up(ProcessesToUpdate::All, basics().with_environ(environment))?;
        let this = Pid::from_u32(std::process::id());
        let mut children: HashMap<_, Vec<_>> = HashMap::new();
        let mut members = Vec::new();
        for process in system.processes().values().filter(|process| process.pid() != this) {
            if self.known.contains(&Identity::of(process))
                || process.session_id().is_some_and(|it| self.sessions.contains(&it))
                || (self.own_children
                    && [process.parent(), process.session_id()].contains(&Some(this)))
                || process.environ().iter().any(|entry| self.marks.contains(entry))
            {
                members.push(process);
            } else {
                children.entry(process.parent()).or_default().push(process);
            }
        }
        let mut next = 0;
        while let Some(parent) = members.get(next) {
            members.extend(children.remove(&Some(parent.pid())).unwrap_or_default());
            next += 1;
        }
        // A worker signals its zombies too: one whose main thread has exited may still run others.
        members.retain(|process| {
            process.status() != ProcessStatus::Zombie
                || (self.own_children && self.marks.is_empty())
        });
        let is_ours = |it: &&&Process| {
            it.session_id().is_some_and(|id| id == it.pid() || self.sessions.contains(&id))
        };
        self.sessions = members.iter().filter(is_ours).filter_map(|it| it.session_id()).collect();
        let living: Vec<_> = members.into_iter().map(Identity::of).collect();
        self.known = living.iter().copied().collect();
        Some(living)
    }
}

/// The bytes that a process has in memory.
pub(crate) fn resident_memory(pid: u32) -> Option<u64> {
    let pid = Pid::from_u32(pid);
    let system = look_up(ProcessesToUpdate::Some(&[pid]), basics().with_memory())?;
    system.process(pid).map(Process::memory)
}

fn basics() -> ProcessRefreshKind {
    ProcessRefreshKind::nothing().without_tasks()
}

fn look_up(processes: ProcessesToUpdate<'_>, details: ProcessRefreshKind) -> Option<System> {
    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(processes, true, details);
    Some(system)
}

/// Signals a process if it is still the one that the search found. Failures are left to the next
/// search, which finds the process again or not.
fn send(member: Identity, signal: Signal) {
    let Some(pid) = rustix::process::Pid::from_raw(member.pid.as_u32() as i32) else { return };
    // A pidfd that is opened before the comparison cannot come to mean another process after it.
    #[cfg(target_os = "linux")]
    let handle = rustix::process::pidfd_open(pid, rustix::process::PidfdFlags::empty());
    let current = look_up(ProcessesToUpdate::Some(&[member.pid]), basics())
        .and_then(|system| system.process(member.pid).map(Identity::of));
    if current != Some(member) {
        return;
    }
    #[cfg(target_os = "linux")]
    if let Ok(handle) = handle {
        let _ = rustix::process::pidfd_send_signal(handle, signal);
        return;
    }
    let _ = rustix::process::kill_process(pid, signal);
}

#[cfg(test)]
mod tests {
    use std::{
        io::{BufRead, BufReader, Read},
        process::{Child, Command, Stdio},
    };

    use super::*;

    fn start(script: &str, run_id: &str) -> Child {
        let mut child = Command::new("sh")
            .args(["-c", script])
            .envs([mark(run_id)])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        child
    }

    /// This is how every Run is settled on a system without subreapers.
    #[test]
    fn the_mark_finds_orphans_and_unmarked_children_and_nobody_else() {
        let [ours, theirs] = [(); 2].map(|()| uuid::Uuid::new_v4().to_string());
        let mut bystander = start("echo; exec sleep 600", &theirs);
        let mut agent = start("(sleep 600 &); env -i sleep 600 & echo; wait", &ours);

        assert!(Family::marked([&*ours]).settle(&RunSettings::default(), || None));

        // All three hold this pipe, so it ends only if all three are gone.
        agent.stdout.take().unwrap().read_to_end(&mut Vec::new()).unwrap();
        agent.wait().unwrap();
        assert!(bystander.try_wait().unwrap().is_none());
        bystander.kill().unwrap();
        bystander.wait().unwrap();
    }

    #[test]
    fn a_census_keeps_hold_of_an_unmarked_orphan_in_its_own_session() {
        let run_id = uuid::Uuid::new_v4().to_string();
        // When the agent has gone, the shell leaves an orphan of its own and goes too.
        let shell =
            "echo; while kill -0 $PPID 2>/dev/null; do sleep 0.1; done; (sleep 600 &); echo";
        let detach = "env -i PATH=\"$PATH\" perl -MPOSIX -e 'setsid; exec @ARGV'";
        let mut agent = start(&format!("{detach} sh -c '{shell}' & wait"), &run_id);
        let mut family = Family::marked([&*run_id]);
        family.search(UpdateKind::Always);
        agent.kill().unwrap();
        agent.wait().unwrap();
        let mut output = BufReader::new(agent.stdout.take().unwrap());
        output.read_line(&mut String::new()).unwrap();

        assert!(family.settle(&RunSettings::default(), || None));
        output.read_to_end(&mut Vec::new()).unwrap();
    }

    #[test]
    fn a_reused_process_id_is_not_signalled() {
        use std::os::unix::process::ExitStatusExt;

        let mut heir = start("echo; exec sleep 600", &uuid::Uuid::new_v4().to_string());
        send(Identity { pid: Pid::from_u32(heir.id()), started: 1 }, Signal::KILL);
        rustix::process::kill_process(rustix::process::Pid::from_child(&heir), Signal::TERM)
            .unwrap();
        assert_eq!(heir.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
    }
}
