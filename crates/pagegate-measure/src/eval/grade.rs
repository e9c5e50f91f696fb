//! What the gate does with one candidate.

use pagegate_contract::{CheckStatus, Level};
use pagegate_gate::{Gate, Report, Settings};
use pagegate_syntax::Text;

use super::same_program::same_program;

#[derive(Debug, Clone, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Grade {
    Passed,
    #[strum(to_string = "blocked: {0}")]
    Blocked(String),
    #[strum(to_string = "not judged: {0}")]
    Incomplete(String),
    /// To the same program as the reference.
    Repaired,
    #[strum(to_string = "repaired wrongly")]
    RepairedWrongly,
}

/// Its stopped clock keeps a score from depending on the machine's load.
pub(super) fn gate_at(level: Level) -> Gate {
    Gate::new(Settings { level, ..Settings::default() }).with_clock(Default::default)
}

impl Grade {
    /// `reference` is the page after the right repair, if it has one.
    pub(super) fn of(report: &Report, reference: Option<&[u8]>) -> Self {
        if let Some(repair) = report.repair() {
            let is_right = reference.is_some_and(|reference| {
                same_program(
                    Text::of_page(&*repair.after).as_str(),
                    Text::of_page(reference).as_str(),
                )
            });
            return if is_right { Self::Repaired } else { Self::RepairedWrongly };
        }
        match (report.block_message(), report.validation.result.status) {
            (None, _) => Self::Passed,
            (Some(message), CheckStatus::Incomplete) => Self::Incomplete(message),
            (Some(message), _) => Self::Blocked(message),
        }
    }

    /// Whether the check found the page broken.
    pub(super) fn is_caught(&self) -> bool {
        !matches!(self, Self::Passed | Self::Incomplete(_))
    }

    /// A line about `id`, unless this grade is right.
    pub(super) fn miss(&self, id: &str, is_right: impl Fn(&Self) -> bool) -> Option<String> {
        (!is_right(self)).then(|| format!("{id}: {self}"))
    }
}
