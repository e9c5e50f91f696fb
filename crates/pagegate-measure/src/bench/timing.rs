use std::hint::black_box;
use std::time::{Duration, Instant};

const LEAST_ROUNDS: usize = 3;

pub(super) fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

/// The runners take turns, after one round to warm up. The first gets the median of its times, and
/// each other the median of its ratios to the first, round by round. Their own medians could come
/// from moments at which a shared machine ran at different speeds.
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
    let first = median(rounds.iter().map(|round| round[0]).collect());
    std::array::from_fn(|runner| {
        let scaled =
            |round: &[Duration; N]| first.mul_f64(round[runner].div_duration_f64(round[0]));
        median(rounds.iter().map(scaled).collect())
    })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_machine_that_slows_down_between_two_turns_leaves_the_ratio() {
        let runner = |times: [u64; 4]| {
            let mut times = times.into_iter().map(Duration::from_secs);
            move || times.next().unwrap()
        };
        let (mut ours, mut peer) = (runner([9, 1, 1, 2]), runner([9, 10, 20, 20]));
        assert_eq!(race(Duration::ZERO, [&mut ours, &mut peer]), [1, 10].map(Duration::from_secs));
    }
}
