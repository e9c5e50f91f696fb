//! What the evidence holds against a reading.
//!
//! The two strengths are what keeps repairs right. Ruling out a rival can let a wrong reading
//! win, so it needs something that practically nobody writes. Doubting the last reading only
//! costs a refusal, so anything unusual will do.

pub(crate) const UNPAIRED: &str = "it leaves a string holding an unpaired quote";
pub(crate) const DEAD_PLACEHOLDER: &str = "it leaves a `${...}` in a plain string";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Finding {
    None,
    /// The reading stands against others, but is not committed.
    Doubts(&'static str),
    /// The reading is dropped.
    RulesOut(&'static str),
}

impl Finding {
    pub(crate) fn or_worse(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, _) | (Self::Doubts(_), Self::RulesOut(_)) => other,
            _ => self,
        }
    }

    /// Whether it rules a reading out by its syntax tree, and not by the text of its strings.
    pub(crate) fn is_about_shape(self) -> bool {
        matches!(self, Self::RulesOut(reason) if reason != UNPAIRED && reason != DEAD_PLACEHOLDER)
    }

    /// Rules out an oddity, but only doubts it in a script whose author is seen to write it.
    pub(crate) fn unless_habit(is_habit: bool, reason: &'static str) -> Self {
        if is_habit { Self::Doubts(reason) } else { Self::RulesOut(reason) }
    }

    pub(crate) fn rules_out_if(condition: bool, reason: &'static str) -> Self {
        if condition { Self::RulesOut(reason) } else { Self::None }
    }

    pub(crate) fn doubts_if(condition: bool, reason: &'static str) -> Self {
        if condition { Self::Doubts(reason) } else { Self::None }
    }
}
