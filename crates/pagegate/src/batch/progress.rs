use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rayon::prelude::*;

/// Work that ends sooner shows no bar.
const DELAY: Duration = Duration::from_millis(300);

/// A progress bar on a terminal's standard error, which leaves no trace.
pub(super) struct Progress(Option<ProgressBar>);

impl Progress {
    pub(super) fn of_pages(pages: usize, quiet: bool) -> Self {
        Self::new(Some(pages as u64), "{wide_bar} {pos}/{len} pages, {eta} left", quiet)
    }

    /// A pipe has no size.
    pub(super) fn of_bytes(size: Option<u64>, quiet: bool) -> Self {
        let template = match size {
            Some(_) => "{wide_bar} {bytes}/{total_bytes}, {eta} left",
            None => "{spinner} {bytes} read",
        };
        Self::new(size, template, quiet)
    }

    fn new(length: Option<u64>, template: &str, quiet: bool) -> Self {
        Self((!quiet && io::stderr().is_terminal()).then(|| {
            let style = ProgressStyle::with_template(template).expect("the template is valid");
            ProgressBar::with_draw_target(length, ProgressDrawTarget::hidden()).with_style(style)
        }))
    }

    /// Does `work` for each item on all threads, and advances by the item's `size`.
    pub(super) fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        size: fn(&T) -> usize,
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        let one = |item| {
            let result = work(item);
            self.advance(size(item));
            result
        };
        items.par_iter().with_max_len(1).map(one).collect()
    }

    fn advance(&self, by: usize) {
        let Some(bar) = &self.0 else { return };
        if bar.is_hidden() && bar.elapsed() > DELAY {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.inc(by as u64);
    }

    /// Takes the bar off the screen while `print` runs.
    pub(super) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.0 {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}
