use std::hint::black_box;
use std::time::{Duration, Instant};

const LEAST_ROUNDS: usize = 3;

pub(super) fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

/// The median of the times that each runner gives, after one round to warm up. They take turns,
/// so that a change in the machine's load falls on all alike.
pub(super) fn race<const N: usize>(
    budget: Duration,
    mut runners: [&mut dyn FnMut() -> Duration; N],
) -> [Duration; N] {
    let mut round = || runners.each_mut().map(|runner| runner());
    round();
    let (start, mut rounds) = (Instant::now(), Vec::new());
    while rounds.len() < LEAST_ROUNDS || start.elapsed() < budget {
        rounds.push(round());
    }
    std::array::from_fn(|runner| median(rounds.iter().map(|round| round[runner]).collect()))
}

pub(super) fn median(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    times[times.len() / 2]
}

/// With three significant digits, or more from a second up.
pub(super) fn ms(time: Duration) -> String {
    let ms = time.as_secs_f64() * 1e3;
    let decimals = [100.0, 10.0].iter().filter(|&&bound| ms < bound).count();
    format!("{ms:.decimals$} ms")
}

/// In decimal units.
pub(super) fn size(bytes: usize) -> String {
    if bytes < 1_000_000 {
        format!("{:.0} KB", bytes as f64 / 1e3)
    } else {
        format!("{:.1} MB", bytes as f64 / 1e6)
    }
}
