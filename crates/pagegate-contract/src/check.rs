//! The result of one check.

wire_enum! {
    /// The checker's name and version, which also seeds the candidate hash.
    Checker { WebSyntax1 = "web-syntax@1" }
}

wire_enum! {
    /// The verdict on a candidate.
    CheckStatus {
        Pass,
        /// There is an error, whether or not a rule can repair it. Outranks `incomplete`.
        Repairable,
        /// Part of the candidate could not be judged.
        Incomplete,
        /// The entry is no web page, or not yet one.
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
        /// A process of the agent could not be stopped.
        ProcessTreeNotQuiescent,
        NonWebDeliverable,
        /// A server has yet to fill the file in.
        Template,
    }
}

wire_enum! {
    /// How much a check asks of a page. Each level includes the one before it.
    #[derive(Default)]
    Level {
        /// Its code compiles, and it is finished.
        Syntax,
        /// Nothing is certain to fail as it loads.
        #[default]
        Load,
        /// Nothing fails as Chromium loads it. This level alone runs the page's code.
        Browser,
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
        /// `sha256:` and the digest of `web-syntax@1`, and then for each file of `file`, its name,
        /// `bytes`, its length and its bytes, with a NUL after each. If a repair has passed its check,
        /// it is that of the repair.
        pub candidate_hash: String,
        /// Names from the project root, in path order.
        pub checked_files: Vec<String>,
        /// Every error, those with a safe patch included, at its place in the file as it was read.
        pub diagnostics: Vec<Diagnostic>,
        /// Likely faults that block nothing. Absent in results that 0.1.0 stored, as is `level`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub warnings: Option<Vec<Diagnostic>>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub level: Option<Level>,
        /// The errors with lines of the page around them, as plain text to give a model.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub feedback: Option<String>,
        /// Local scripts that the page loads and that could not be judged. They block nothing.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub not_inspected: Vec<NotInspected>,
    }
}

wire_struct! {
    /// One fault. Positions count from 1 in the whole file, columns in UTF-16 units.
    Diagnostic {
        /// The name of a [`DiagnosticCode`](crate::DiagnosticCode), or a code of another version.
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
    /// A script that is missing, lies outside the project, is a template or is no code.
    NotInspected {
        /// Its address as a tag or an import gives it, or the name of a related file.
        pub src: String,
        pub reason: CheckReason,
    }
}

wire_enum! {
    /// What a finding does.
    Severity {
        /// It blocks the page.
        Error,
        /// It is reported, and neither repaired nor held against the page.
        #[serde(alias = "warn")]
        Warning,
        /// It is not reported.
        Off,
    }
}

wire_enum! {
    /// What becomes of a page that stays broken, or whose check is incomplete.
    #[derive(Default)]
    OnBroken {
        /// Block the delivery.
        #[default]
        #[serde(alias = "block")]
        Fail,
        /// Deliver the original, with its diagnostics.
        Warn,
    }
}
