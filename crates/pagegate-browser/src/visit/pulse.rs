//! Tells a page that hangs from one that is slow, by the signs of life between its tasks.

use std::time::{Duration, Instant};

#[derive(Debug, Default)]
pub(super) struct Pulse {
    first_and_last: Option<(Instant, Instant)>,
    longest_gap: Duration,
}

impl Pulse {
    pub(super) fn beat(&mut self, now: Instant) {
        let (first, last) = self.first_and_last.unwrap_or((now, now));
        self.longest_gap = self.longest_gap.max(now - last);
        self.first_and_last = Some((first, now));
    }

    /// A page hangs only if it has been silent for most of its time, and for far longer than any
    /// silence that it came back from. Both are shares, so a busy machine changes neither.
    pub(super) fn goes_on(&self, now: Instant) -> bool {
        self.first_and_last
            .is_some_and(|(first, last)| now - last < (last - first).max(self.longest_gap * 3))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn goes_on_at_ten_seconds(beats: &[f32]) -> bool {
        let (start, mut pulse) = (Instant::now(), Pulse::default());
        for seconds in beats {
            pulse.beat(start + Duration::from_secs_f32(*seconds));
        }
        pulse.goes_on(start + Duration::from_secs(10))
    }

    #[test]
    fn a_page_that_falls_silent_early_hangs() {
        for beats in [&[][..], &[0.0], &[0.0, 0.25, 0.5], &[0.0, 1.5, 2.0]] {
            assert!(!goes_on_at_ten_seconds(beats), "{beats:?}");
        }
    }

    #[test]
    fn a_page_with_long_tasks_that_end_is_only_slow() {
        for beats in [&[0.0, 4.0][..], &[0.0, 0.2, 3.0], &[0.0, 2.0, 4.0, 6.0], &[0.0, 9.0]] {
            assert!(goes_on_at_ten_seconds(beats), "{beats:?}");
        }
    }
}
