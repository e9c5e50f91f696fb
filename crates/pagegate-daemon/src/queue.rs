//! Who runs next. Runs in one project take turns; across projects a fixed number run at once.

use std::collections::{HashSet, VecDeque};

use pagegate_run::DaemonSettings;

pub(crate) struct Queue<T> {
    max_parallel: usize,
    max_waiting: usize,
    /// Oldest first, each with its project.
    waiting: VecDeque<(String, T)>,
    /// The projects that have a Run going.
    busy: HashSet<String>,
}

impl<T> Queue<T> {
    pub(crate) fn new(settings: &DaemonSettings) -> Self {
        Self {
            max_parallel: settings.max_parallel_runs.get(),
            max_waiting: settings.max_queued_runs,
            waiting: VecDeque::new(),
            busy: HashSet::new(),
        }
    }

    pub(crate) fn has_room(&self, project: &str) -> bool {
        self.waiting.len() < self.max_waiting || self.can_start(project)
    }

    pub(crate) fn push(&mut self, project: String, run: T) {
        self.waiting.push_back((project, run));
    }

    /// Takes the oldest Run that can start. Its project is busy until [`Self::release`].
    pub(crate) fn start_next(&mut self) -> Option<T> {
        let next = self.waiting.iter().position(|(project, _)| self.can_start(project))?;
        let (project, run) = self.waiting.remove(next)?;
        self.busy.insert(project);
        Some(run)
    }

    pub(crate) fn release(&mut self, project: &str) {
        self.busy.remove(project);
    }

    /// Takes a waiting Run out of the queue.
    pub(crate) fn withdraw(&mut self, is_it: impl Fn(&T) -> bool) -> Option<T> {
        let place = self.waiting.iter().position(|(_, run)| is_it(run))?;
        self.waiting.remove(place).map(|(_, run)| run)
    }

    fn can_start(&self, project: &str) -> bool {
        self.busy.len() < self.max_parallel && !self.busy.contains(project)
    }
}
