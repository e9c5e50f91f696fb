//! The memory and the processor time that a browser has taken.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// A census reads every process of the machine, so all browsers share the latest.
static LATEST: Mutex<Option<Census>> = Mutex::new(None);

/// Of all the browser's living processes together.
#[derive(Default, Clone, Copy)]
pub(crate) struct Usage {
    /// In bytes.
    pub(crate) memory: u64,
    /// Processor time.
    pub(crate) work: Duration,
}

struct Census {
    taken: Instant,
    children: HashMap<Pid, Vec<(Pid, Usage)>>,
}

impl Usage {
    /// Of the descendants of the process `root`, by a census that is no older than `age`.
    pub(super) fn below(root: u32, age: Duration) -> Self {
        let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|census| census.taken.elapsed() >= age);
        let census = latest.get_or_insert_with(Census::take);
        let (mut parents, mut sum) = (vec![Pid::from_u32(root)], Self::default());
        while let Some(parent) = parents.pop() {
            for (child, usage) in census.children.get(&parent).into_iter().flatten() {
                parents.push(*child);
                sum = Self { memory: sum.memory + usage.memory, work: sum.work + usage.work };
            }
        }
        sum
    }
}

impl Census {
    fn take() -> Self {
        let mut census = Self { taken: Instant::now(), children: HashMap::new() };
        let Ok(mut system) = System::new() else { return census };
        let details = ProcessRefreshKind::nothing().without_tasks().with_memory().with_cpu();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
        for (id, process) in system.processes() {
            let Some(parent) = process.parent() else { continue };
            let work = Duration::from_millis(process.accumulated_cpu_time());
            let usage = Usage { memory: process.memory(), work };
            census.children.entry(parent).or_default().push((*id, usage));
        }
        census
    }
}
