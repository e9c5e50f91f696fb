use crate::CheckReason;

/// The kind of a diagnostic. The names are stable, and `docs/codes.md` lists them.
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
    /// The page ends inside a tag, a comment or raw text, or in the middle of its body.
    HtmlCutOff,
    /// No end tag closes a script.
    HtmlUnclosedScript,
    /// No end tag closes a style sheet, a title or the like, in a page that is all there.
    HtmlUnclosedElement,
    /// The file has no markup, or all of it is escaped.
    HtmlNotAPage,
    /// Reasoning, a fence, patch markers or a tool call's tags stand around or in the page.
    HtmlStrayText,
    /// The start of the page is missing.
    HtmlLostStart,
    /// The markup is past the limits of the check.
    HtmlTooComplex,
    /// An import names a package that no import map resolves, or a file that a library lacks.
    LoadUnresolvedImport,
    /// A script that the page loads or imports does not exist.
    LoadMissingFile,
    /// A module does not export a name that is imported from it.
    LoadMissingExport,
    /// A library's module is loaded as a classic script.
    LoadModuleAsScript,
    /// A script is written for Babel, and the page does not load Babel.
    LoadNoBabel,
    /// An event-handler attribute calls a name that the page does not supply.
    LoadHandlerNotDefined,
    /// Code that runs at load uses a name that nothing has declared yet.
    LoadNotDefined,
    /// Code that runs at load uses a let, a const or a class before its declaration has run.
    LoadBeforeInitialization,
    /// Code that runs at load assigns to a constant.
    LoadConstantAssigned,
    /// Code that runs at load uses an element that is absent, or that comes later.
    LoadMissingElement,
    /// Code that runs at load uses a property of what is still undefined or null.
    LoadNotAssigned,
    /// Code that runs at load calls a method that does not exist, or a value that is no function.
    LoadNotAFunction,
    /// Code that runs at load calls a library in a way that makes it throw.
    LoadLibraryMisuse,
    /// A name is declared nowhere, in code that may run. It is a warning by default.
    LoadUndeclaredName,
    /// A script is not there, but a server or a build may supply it. It is a warning by default.
    LoadUnseenFile,
    /// The library's version has no file at this address. It is a warning by default.
    LoadDeadAddress,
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

    /// Whether it blocks nothing, unless the user says that it does.
    pub fn is_warning(self) -> bool {
        matches!(self, Self::LoadUndeclaredName | Self::LoadUnseenFile | Self::LoadDeadAddress)
    }

    /// Whether it goes away once another file is written, as an agent may be about to do.
    pub fn awaits_a_file(self) -> bool {
        matches!(self, Self::LoadMissingFile | Self::LoadMissingExport | Self::LoadUnseenFile)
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
