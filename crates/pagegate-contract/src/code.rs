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
    strum::EnumMessage,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum DiagnosticCode {
    /// A token cannot stand where it does.
    JsUnexpectedToken,
    /// The code stops in the middle of a statement.
    JsUnexpectedEnd,
    /// A string is open at the end of its line.
    JsUnterminatedString,
    /// A template literal is never closed.
    JsUnterminatedTemplate,
    /// A comment is never closed.
    JsUnterminatedComment,
    /// A regular expression is never closed.
    JsUnterminatedRegex,
    /// A bracket is left open, or closes nothing.
    JsUnbalancedBracket,
    /// The code has a character that JavaScript does not allow there.
    JsInvalidCharacter,
    /// A regular expression is malformed.
    JsInvalidRegex,
    /// A name is declared twice.
    JsRedeclared,
    /// The code has import, export or await where that is not allowed.
    JsModuleSyntax,
    /// The code needs a compiler, and nothing compiles it.
    JsUnsupportedSyntax,
    /// Well-formed code breaks another rule of the language.
    JsEarlyError,
    /// An end tag in a string, a template or a comment ends the script.
    JsEndTagInScript,
    /// A tag stands in the code.
    JsMarkupInScript,
    /// A Markdown fence stands in the code.
    JsMarkdownFence,
    /// A placeholder was never filled in, or braces are doubled as in a format string.
    JsTemplateSyntax,
    /// A browser would discard the import map.
    JsInvalidImportMap,
    /// A script is past the limits of the check.
    JsTooComplex,
    /// The parser failed on a script.
    JsCheckerError,
    /// The page holds only white space.
    HtmlEmptyPage,
    /// The page ends inside a tag, a comment or raw text.
    HtmlCutOff,
    /// No end tag closes a script.
    HtmlUnclosedScript,
    /// The markup is past the limits of the check.
    HtmlTooComplex,
    /// The page has more files than limits.max_files allows.
    FileTooMany,
    /// A file is larger than limits.max_file_bytes allows.
    FileTooLarge,
    /// The page's files are larger than limits.max_total_bytes allows.
    FileTotalTooLarge,
    /// A file could not be read.
    FileUnreadable,
    /// The page could not be checked.
    FileNotChecked,
    /// A repair could not be written.
    FileNotCommitted,
    /// A file lies outside the project.
    PathOutsideProject,
}

impl DiagnosticCode {
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// One sentence: the variant's own comment.
    pub fn meaning(self) -> &'static str {
        strum::EnumMessage::get_documentation(&self).unwrap_or_default()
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
