//! The result of one check.

wire_enum! {
    /// The checker's name and version, which also seeds the candidate hash.
    Checker { WebSyntax1 = "web-syntax@1" }
}

wire_enum! {
    /// The verdict on a candidate.
    CheckStatus {
        Pass,
        /// There is a syntax error, whether or not a rule can repair it. Outranks `incomplete`.
        Repairable,
        /// Part of the candidate could not be judged.
        Incomplete,
        /// The entry is not a web page.
        Skipped,
    }
}

wire_enum! {
    /// Why a check is incomplete or skipped.
    CheckReason {
        LimitExceeded,
        FileUnreadable,
        PathOutsideProject,
        CheckerError,
        ProcessTreeNotQuiescent,
        NonWebDeliverable,
    }
}

wire_enum! {
    /// The part of a candidate that a diagnostic is about.
    DiagnosticSource { File, Html, InlineScript }
}

wire_struct! {
    /// The verdict on one entry page and its related code files.
    CheckResult {
        pub checker: Checker,
        pub status: CheckStatus,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub reason: Option<CheckReason>,
        /// `sha256:` and the digest of every checked path and its bytes.
        pub candidate_hash: String,
        pub checked_files: Vec<String>,
        pub diagnostics: Vec<Diagnostic>,
        /// Local scripts that the page loads and that could not be read. They block nothing.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub not_inspected: Vec<NotInspected>,
    }
}

wire_struct! {
    /// One fault. Positions count from 1 in the whole file, columns in UTF-16 units.
    Diagnostic {
        /// Stable; starts with `JS_`, `HTML_`, `FILE_` or `PATH_`.
        pub code: String,
        pub file: String,
        pub line: u32,
        pub column: u32,
        pub end_line: u32,
        /// The column after the fault's last character.
        pub end_column: u32,
        pub message: String,
        pub source: DiagnosticSource,
        /// Other places in the candidate that explain the fault.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub labels: Vec<Label>,
        /// What to try: advice, and the rival readings of a refused repair.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub hints: Vec<String>,
    }
}

wire_struct! {
    /// A place that explains a diagnostic, such as the first of two declarations.
    Label {
        pub file: String,
        pub line: u32,
        pub column: u32,
        pub end_line: u32,
        pub end_column: u32,
        pub message: String,
    }
}

wire_struct! {
    /// A loaded script that is missing or lies outside the project.
    NotInspected {
        /// The `src` attribute as the page gives it.
        pub src: String,
        pub reason: CheckReason,
    }
}
