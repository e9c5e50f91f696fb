use std::collections::BTreeMap;

use pagegate_contract::{DiagnosticCode, Level, OnBroken, Severity};
use pagegate_model::Limits;
use serde::{Deserialize, Serialize};

use crate::BrowserSettings;

/// What the user may choose. The repair budget is not among it.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// How much the check asks of a page.
    pub level: Level,
    /// The codes whose severity is not the usual one.
    pub codes: Codes,
    /// The globals that a host gives its pages.
    pub globals: Vec<String>,
    /// How large a candidate may be.
    pub limits: Limits,
    /// What becomes of a page that cannot be allowed.
    pub on_broken: OnBroken,
    /// How a page is loaded at the level `browser`.
    pub browser: BrowserSettings,
}

/// The severity of each code that the user has set one for.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<String, Severity>")]
pub struct Codes(BTreeMap<DiagnosticCode, Severity>);

impl Codes {
    pub(crate) fn overrule(&mut self, others: Self) {
        self.0.extend(others.0);
    }

    /// What a finding with this code does.
    pub fn severity(&self, code: DiagnosticCode) -> Severity {
        let usual = if code.is_warning() { Severity::Warning } else { Severity::Error };
        self.0.get(&code).copied().unwrap_or(usual)
    }
}

impl TryFrom<BTreeMap<String, Severity>> for Codes {
    type Error = String;

    /// Takes the codes' names in any case of letters.
    fn try_from(named: BTreeMap<String, Severity>) -> Result<Self, String> {
        use DiagnosticCode::{
            BrowserUnavailable, FileNotChecked, FileNotCommitted, HtmlNoPageInReply, HtmlRivalPages,
        };

        let codes = named.into_iter().map(|(name, severity)| match name.to_uppercase().parse() {
            Err(_) => Err(format!("`{name}` is not the code of a diagnostic")),
            Ok(BrowserUnavailable | FileNotChecked | FileNotCommitted)
                if severity != Severity::Error =>
            {
                Err(format!(
                    "`{name}` reports a failure of the gate, and stays an error; see `on_broken`"
                ))
            }
            Ok(HtmlNoPageInReply | HtmlRivalPages) if severity != Severity::Error => {
                Err(format!("`{name}` leaves no page to deliver, and stays an error"))
            }
            Ok(code) => Ok((code, severity)),
        });
        codes.collect::<Result<_, _>>().map(Self)
    }
}
