use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Work that ends sooner shows no bar.
const DELAY: Duration = Duration::from_millis(300);

/// A progress bar on a terminal's standard error, which leaves no trace.
pub(super) struct Progress(Option<ProgressBar>);

impl Progress {
    pub(super) fn new(pages: usize, quiet: bool) -> Self {
        Self((pages > 1 && !quiet && io::stderr().is_terminal()).then(|| {
            let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} pages, {eta} left");
            ProgressBar::with_draw_target(Some(pages as u64), ProgressDrawTarget::hidden())
                .with_style(style.expect("the template is valid"))
        }))
    }

    pub(super) fn advance(&self) {
        let Some(bar) = &self.0 else { return };
        if bar.is_hidden() && bar.elapsed() > DELAY {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.inc(1);
    }

    /// Takes the bar off the screen while `print` runs.
    pub(super) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.0 {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}
