use crate::CheckReason;

/// The kind of a diagnostic. The names are stable, and `docs/checks.md` lists them.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    serde::Serialize,
    serde::Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum DiagnosticCode {
    JsUnexpectedToken,
    JsUnexpectedEnd,
    JsUnterminatedString,
    JsUnterminatedTemplate,
    JsUnterminatedComment,
    JsUnterminatedRegex,
    JsUnbalancedBracket,
    JsInvalidCharacter,
    JsInvalidRegex,
    JsRedeclared,
    JsModuleSyntax,
    JsUnsupportedSyntax,
    JsEarlyError,
    JsEndTagInScript,
    JsMarkupInScript,
    JsMarkdownFence,
    JsTemplateSyntax,
    JsInvalidImportMap,
    JsTooComplex,
    JsCheckerError,
    HtmlEmptyPage,
    HtmlCutOff,
    HtmlUnclosedScript,
    HtmlTooComplex,
    FileTooMany,
    FileTooLarge,
    FileTotalTooLarge,
    FileUnreadable,
    FileNotChecked,
    FileNotCommitted,
    PathOutsideProject,
}

impl DiagnosticCode {
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    pub fn is_html(self) -> bool {
        self.as_str().starts_with("HTML_")
    }

    /// Whether the page merely ends early, as one does while it is still being written.
    pub fn ends_early(self) -> bool {
        matches!(self, Self::HtmlEmptyPage | Self::HtmlCutOff)
    }

    /// Why the check is incomplete, if this says that it gave up and not that the page is broken.
    pub fn gap(self) -> Option<CheckReason> {
        Some(match self {
            Self::JsTooComplex
            | Self::HtmlTooComplex
            | Self::FileTooMany
            | Self::FileTooLarge
            | Self::FileTotalTooLarge => CheckReason::LimitExceeded,
            Self::JsCheckerError => CheckReason::CheckerError,
            Self::FileUnreadable => CheckReason::FileUnreadable,
            Self::PathOutsideProject => CheckReason::PathOutsideProject,
            _ => return None,
        })
    }
}
