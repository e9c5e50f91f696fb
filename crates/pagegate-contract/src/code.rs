use crate::CheckReason;

/// The kind of a diagnostic. The names are stable, and `docs/reference/codes.md` lists them.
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
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum DiagnosticCode {
    /// A token cannot stand where it does.
    #[strum(message = "Unexpected token")]
    JsUnexpectedToken,
    /// The code stops in the middle of a statement.
    #[strum(message = "Code stops mid-statement")]
    JsUnexpectedEnd,
    /// A string is open at the end of its line.
    #[strum(message = "Unclosed string")]
    JsUnterminatedString,
    /// A template literal is never closed.
    #[strum(message = "Unclosed template literal")]
    JsUnterminatedTemplate,
    /// A comment is never closed.
    #[strum(message = "Unclosed comment")]
    JsUnterminatedComment,
    /// A regular expression is never closed.
    #[strum(message = "Unclosed regular expression")]
    JsUnterminatedRegex,
    /// A bracket is left open, or closes nothing.
    #[strum(message = "Unbalanced bracket")]
    JsUnbalancedBracket,
    /// The code has a character that JavaScript does not allow there.
    #[strum(message = "Invalid character")]
    JsInvalidCharacter,
    /// A regular expression is malformed.
    #[strum(message = "Invalid regular expression")]
    JsInvalidRegex,
    /// A name is declared twice.
    #[strum(message = "Name declared twice")]
    JsRedeclared,
    /// The code has import, export or await where that is not allowed.
    #[strum(message = "Misplaced import, export or await")]
    JsModuleSyntax,
    /// The code needs a compiler, and nothing compiles it.
    #[strum(message = "Code that needs a compiler")]
    JsUnsupportedSyntax,
    /// Well-formed code breaks another rule of the language.
    #[strum(message = "Other syntax error")]
    JsEarlyError,
    /// An end tag in a string, a template or a comment ends the script.
    #[strum(message = "End tag inside a script")]
    JsEndTagInScript,
    /// A tag stands in the code.
    #[strum(message = "Markup inside a script")]
    JsMarkupInScript,
    /// A Markdown fence stands in the code.
    #[strum(message = "Markdown fence inside a script")]
    JsMarkdownFence,
    /// A placeholder was never filled in, or braces are doubled as in a format string.
    #[strum(message = "Unfilled placeholder")]
    JsTemplateSyntax,
    /// A browser would discard the import map.
    #[strum(message = "Invalid import map")]
    JsInvalidImportMap,
    /// A script is past the limits of the check.
    #[strum(message = "Script too complex to check")]
    JsTooComplex,
    /// The parser failed on a script.
    #[strum(message = "Parser failure")]
    JsCheckerError,
    /// The page holds only white space.
    #[strum(message = "Empty page")]
    HtmlEmptyPage,
    /// The page ends inside a tag, a comment or raw text, or in the middle of its body.
    #[strum(message = "Page cut off")]
    HtmlCutOff,
    /// No end tag closes a script.
    #[strum(message = "Script cut off or never closed")]
    HtmlUnclosedScript,
    /// No end tag closes a style sheet, a title or the like, in a page that is all there.
    #[strum(message = "Element never closed")]
    HtmlUnclosedElement,
    /// The file has no markup, or all of it is escaped.
    #[strum(message = "Not a page")]
    HtmlNotAPage,
    /// Reasoning, a fence, patch markers or a tool call's tags stand around or in the page.
    #[strum(message = "Stray text around the page")]
    HtmlStrayText,
    /// The start of the page is missing.
    #[strum(message = "Start of the page lost")]
    HtmlLostStart,
    /// A model's reply holds no page, as when it is a refusal or ends in its reasoning.
    #[strum(message = "No page in the reply")]
    HtmlNoPageInReply,
    /// A model's reply holds several pages or versions of one file, or has its page in pieces.
    #[strum(message = "Rival pages in the reply")]
    HtmlRivalPages,
    /// The markup is past the limits of the check.
    #[strum(message = "Markup too complex to check")]
    HtmlTooComplex,
    /// An import names a package that no import map resolves, or a file that a library lacks.
    #[strum(message = "Unresolved import")]
    LoadUnresolvedImport,
    /// A script that the page loads or imports does not exist.
    #[strum(message = "Missing script")]
    LoadMissingFile,
    /// A module does not export a name that is imported from it.
    #[strum(message = "Missing export")]
    LoadMissingExport,
    /// A library's module is loaded as a classic script.
    #[strum(message = "Module loaded as a script")]
    LoadModuleAsScript,
    /// A script is written for Babel, and the page does not load Babel.
    #[strum(message = "Babel not loaded")]
    LoadNoBabel,
    /// An event-handler attribute calls a name that the page does not supply.
    #[strum(message = "Handler not defined")]
    LoadHandlerNotDefined,
    /// Code that runs at load uses a name that nothing has declared yet.
    #[strum(message = "Name not defined")]
    LoadNotDefined,
    /// Code that runs at load uses a let, a const or a class before its declaration has run.
    #[strum(message = "Name used too early")]
    LoadBeforeInitialization,
    /// Code that runs at load assigns to a constant.
    #[strum(message = "Constant assigned")]
    LoadConstantAssigned,
    /// Code that runs at load uses an element that is absent, or that comes later.
    #[strum(message = "Missing element")]
    LoadMissingElement,
    /// Code that runs at load uses a property of what is still undefined or null.
    #[strum(message = "Property of undefined or null")]
    LoadNotAssigned,
    /// Code that runs at load calls a method that does not exist, or a value that is no function.
    #[strum(message = "Not a function")]
    LoadNotAFunction,
    /// Code that runs at load calls a library in a way that makes it throw.
    #[strum(message = "Library misused")]
    LoadLibraryMisuse,
    /// A name is declared nowhere, in code that may run. It is a warning by default.
    #[strum(message = "Undeclared name")]
    LoadUndeclaredName,
    /// A script is not there, but a server or a build may supply it. It is a warning by default.
    #[strum(message = "Script not seen")]
    LoadUnseenFile,
    /// The library's version has no file at this address. It is a warning by default.
    #[strum(message = "Dead library address")]
    LoadDeadAddress,
    /// In Chromium, the page throws an error or rejects a promise, and nothing handles it.
    #[strum(message = "Uncaught error")]
    BrowserUncaughtError,
    /// Chromium cannot load a script, and the page has nothing to take its place.
    #[strum(message = "Script did not load")]
    BrowserScriptNotLoaded,
    /// In Chromium, a WebGL shader does not compile or link.
    #[strum(message = "Shader does not compile")]
    BrowserShaderError,
    /// In Chromium, the page is still busy after browser.timeout.
    #[strum(message = "Page hangs")]
    BrowserHang,
    /// The page crashes its tab, or takes more than browser.memory_mb.
    #[strum(message = "Tab crashed")]
    BrowserCrash,
    /// The page logs an error in Chromium's console. It is a warning by default.
    #[strum(message = "Error in the console")]
    BrowserConsoleError,
    /// The page shows nothing once Chromium has loaded it. It is a warning by default.
    #[strum(message = "Blank page")]
    BrowserBlankPage,
    /// The page needs what pagegate's browser cannot give it, such as a script that is out of reach, so what follows is not held against it. It is a warning by default.
    #[strum(message = "Not all seen in the browser")]
    BrowserInconclusive,
    /// Chromium could not be found or started.
    #[strum(message = "No browser")]
    BrowserUnavailable,
    /// The page has more files than limits.max_files allows.
    #[strum(message = "Too many files")]
    FileTooMany,
    /// A file is larger than limits.max_file_bytes allows.
    #[strum(message = "File too large")]
    FileTooLarge,
    /// The page's files are larger than limits.max_total_bytes allows.
    #[strum(message = "Files too large together")]
    FileTotalTooLarge,
    /// A file could not be read.
    #[strum(message = "Unreadable file")]
    FileUnreadable,
    /// The page could not be checked.
    #[strum(message = "Not checked")]
    FileNotChecked,
    /// A repair could not be written.
    #[strum(message = "Repair not written")]
    FileNotCommitted,
    /// A file lies outside the project.
    #[strum(message = "File outside the project")]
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

    /// A few plain words, for a table.
    pub fn title(self) -> &'static str {
        strum::EnumMessage::get_message(&self).unwrap_or_default()
    }

    pub fn is_html(self) -> bool {
        self.as_str().starts_with("HTML_")
    }

    /// Whether only a browser finds it.
    pub fn is_of_browser(self) -> bool {
        self.as_str().starts_with("BROWSER_")
    }

    /// Whether it blocks nothing, unless the user says that it does.
    pub fn is_warning(self) -> bool {
        matches!(
            self,
            Self::LoadUndeclaredName
                | Self::LoadUnseenFile
                | Self::LoadDeadAddress
                | Self::BrowserConsoleError
                | Self::BrowserBlankPage
                | Self::BrowserInconclusive
        )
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
            Self::JsCheckerError | Self::BrowserUnavailable => CheckReason::CheckerError,
            Self::FileUnreadable => CheckReason::FileUnreadable,
            Self::PathOutsideProject => CheckReason::PathOutsideProject,
            _ => return None,
        })
    }
}
