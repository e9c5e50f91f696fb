use std::time::Duration;

use pagegate_contract::MAX_REPAIR_TIME;

use crate::Browser;

/// What the core needs of the program that it runs in.
pub trait Host {
    /// A monotonic clock: the time since any fixed moment. It decides only the repair's second.
    fn now(&self) -> Duration;

    /// How long a repair may take on that clock.
    fn repair_time(&self) -> Duration {
        MAX_REPAIR_TIME
    }

    /// Milliseconds since the Unix epoch, for a result's `checkedAt`.
    fn epoch_millis(&self) -> u64;

    /// Does `main`. A host that has threads also does `ahead` meanwhile, to save the core that
    /// work later.
    fn both(&self, main: &mut dyn FnMut(), _ahead: &mut (dyn FnMut() + Send)) {
        main();
    }

    /// What loads a page at the level `browser`. Without one, no page passes that level.
    fn browser(&self) -> Option<&dyn Browser> {
        None
    }
}

/// A host whose clock stands still, so that no result depends on the machine.
#[derive(Debug, Clone, Copy)]
pub struct StoppedClock;

impl Host for StoppedClock {
    fn now(&self) -> Duration {
        Duration::ZERO
    }

    fn epoch_millis(&self) -> u64 {
        0
    }
}
