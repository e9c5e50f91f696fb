//! The time and the memory that one page has.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use pagegate_core::BrowserSettings;

use crate::chromium::Usage;

/// A page can fill some 200 MB in this time.
pub(crate) const LOOK_INTERVAL: Duration = Duration::from_millis(150);
/// Less than that, so that a lone page is measured anew at each look.
pub(super) const OLDEST_USAGE: Duration = Duration::from_millis(100);
/// On a busy machine a page has up to this many times its time, until it has had a core for that long.
pub(super) const MOST_STRETCH: u32 = 3;

/// Why a visit ends early.
pub(super) enum Stop {
    OutOfTime,
    OutOfMemory,
    Crashed,
    KeepsAsking,
    /// Through no fault of the page.
    Failed(io::Error),
}

pub(super) struct Limits<'a> {
    is_interrupted: &'a AtomicBool,
    most_memory: u64,
    deadline: Instant,
    /// How far the deadline may be passed, until the browser's processor time reaches `work_due`.
    stretch: Duration,
    work_due: Duration,
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Failed(error)
    }
}

impl<'a> Limits<'a> {
    /// `at_start` is the browser's usage without the page.
    pub(super) fn new(
        settings: &BrowserSettings,
        at_start: Usage,
        is_interrupted: &'a AtomicBool,
    ) -> Self {
        let time = settings.timeout.0;
        Self {
            is_interrupted,
            most_memory: at_start.memory.saturating_add(settings.memory_mb.saturating_mul(1 << 20)),
            deadline: Instant::now() + time,
            stretch: time * (MOST_STRETCH - 1),
            // Even a page that spins does not have a core all the time.
            work_due: at_start.work + time.mul_f32(0.8),
        }
    }

    pub(super) fn extend(&mut self, time: Duration) {
        self.deadline += time;
    }

    /// For a question to a page whose verdict stands, and which may be past a limit.
    pub(super) fn renew(&mut self, time: Duration) {
        (self.deadline, self.stretch) = (Instant::now() + time, Duration::ZERO);
        self.most_memory = self.most_memory.saturating_mul(2);
    }

    pub(super) fn check(&self, usage: &Usage) -> Result<(), Stop> {
        self.check_all_but_time(usage)?;
        let stretch = if usage.work < self.work_due { self.stretch } else { Duration::ZERO };
        if Instant::now() > self.deadline + stretch { Err(Stop::OutOfTime) } else { Ok(()) }
    }

    pub(super) fn check_all_but_time(&self, usage: &Usage) -> Result<(), Stop> {
        if self.is_interrupted.load(Ordering::Relaxed) {
            Err(io::Error::from(io::ErrorKind::Interrupted).into())
        } else if usage.memory > self.most_memory {
            Err(Stop::OutOfMemory)
        } else {
            Ok(())
        }
    }
}
