//! One row of the table.

use anyhow::ensure;
use comfy_table::Table;
use comfy_table::presets::ASCII_MARKDOWN;

pub(super) struct Score {
    name: String,
    total: usize,
    /// What went wrong, for each item that did.
    pub(super) misses: Vec<String>,
    /// `None` for a figure that is only reported.
    allowed_misses: Option<usize>,
}

impl Score {
    /// From each item's miss, if it has one. Every item must be right.
    pub(super) fn of(name: &str, results: impl IntoIterator<Item = Option<String>>) -> Self {
        let results: Vec<_> = results.into_iter().collect();
        let total = results.len();
        let misses = results.into_iter().flatten().collect();
        Self { name: name.to_owned(), total, misses, allowed_misses: Some(0) }
    }

    pub(super) fn allowing(self, allowed_misses: Option<usize>) -> Self {
        Self { allowed_misses, ..self }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.total == 0
    }

    fn is_below_bar(&self) -> bool {
        self.allowed_misses.is_some_and(|allowed| self.misses.len() > allowed)
    }
}

/// Prints the table and every miss, and fails if a score is below its bar.
pub(super) fn report(scores: &[Score]) -> anyhow::Result<()> {
    let mut table = Table::new();
    table.load_style(ASCII_MARKDOWN);
    table.set_header(["Measure", "Right", "Of", "Bar", ""]);
    for score in scores {
        let bar = score.allowed_misses.map(|allowed| score.total.saturating_sub(allowed));
        table.add_row([
            score.name.clone(),
            (score.total - score.misses.len()).to_string(),
            score.total.to_string(),
            bar.map(|bar| bar.to_string()).unwrap_or_default(),
            if score.is_below_bar() { "BELOW" } else { "" }.to_owned(),
        ]);
    }
    println!("{table}");
    for score in scores.iter().filter(|score| !score.misses.is_empty()) {
        println!("\n{}, missed:", score.name);
        for miss in &score.misses {
            println!("  {miss}");
        }
    }
    let below = scores.iter().filter(|score| score.is_below_bar()).count();
    ensure!(below == 0, "{below} of {} scores are below their bar", scores.len());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_report_fails_only_below_the_bar() {
        let one_miss = || Score::of("test", [None, Some("miss".to_owned())]);
        assert!(report(&[one_miss()]).is_err());
        assert!(report(&[one_miss().allowing(Some(1)), one_miss().allowing(None)]).is_ok());
    }
}
