//! One call of `check` or `fix` on files in memory: in the packages, and over HTTP.
//!
//! The packages' types are generated from these, comments included, by `cargo xtask types`.

use std::collections::BTreeMap;

use crate::record::Record;
use crate::{
    CaseId, Content, Diagnostic, Labels, Level, OnBroken, OutcomeName, RepairRule, Severity,
    Validation,
};

wire_enum! {
    /// How far a call goes.
    Verb {
        /// Gives the verdict, and says whether a repair exists.
        Check,
        Fix,
    }
}

wire_struct! {
    /// What to judge: exactly one of `html`, `files` and `reply`.
    #[derive(Default)]
    Input {
        /// One page.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
        pub html: Option<Content>,
        /// A page and the files that it loads, by their paths.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "openapi", schema(value_type = Option<BTreeMap<String, String>>))]
        pub files: Option<BTreeMap<String, Content>>,
        /// Which of the files is the page. By default `index.html`, else the only page.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub entry: Option<String>,
        /// A model's whole reply, with the page or several files inside it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
        pub reply: Option<Content>,
    }
}

wire_struct! {
    /// The settings of one call, and what its record says of it.
    #[derive(Default)]
    Options {
        /// How much to ask of the page. By default `load`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub level: Option<Level>,
        /// Makes a diagnostic code an error or a warning, or turns it off.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub codes: Option<BTreeMap<String, Severity>>,
        /// The globals that the host gives its pages.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub globals: Option<Vec<String>>,
        /// How large the page and its scripts may be.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub limits: Option<LimitOptions>,
        /// With `warn`, a fix delivers a page that stays broken.
        #[serde(default, alias = "on_broken", skip_serializing_if = "Option::is_none")]
        pub on_broken: Option<OnBroken>,
        /// The task that this call belongs to. Give a retry the id of its first attempt.
        #[serde(default, alias = "case_id", skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
        pub case_id: Option<CaseId>,
        /// Names and values for the record, such as the model's.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "openapi", schema(value_type = Option<BTreeMap<String, String>>))]
        pub labels: Option<Labels>,
    }
}

wire_struct! {
    /// Past one of these the check is incomplete, and the page is blocked.
    #[derive(Copy, Default)]
    LimitOptions {
        /// By default 1,000.
        #[serde(default, alias = "max_files", skip_serializing_if = "Option::is_none")]
        pub max_files: Option<usize>,
        /// By default 16 MiB.
        #[serde(default, alias = "max_file_bytes", skip_serializing_if = "Option::is_none")]
        pub max_file_bytes: Option<u64>,
        /// By default 64 MiB.
        #[serde(default, alias = "max_total_bytes", skip_serializing_if = "Option::is_none")]
        pub max_total_bytes: Option<u64>,
    }
}

wire_struct! {
    /// The result of a call.
    Answer {
        #[serde(flatten)]
        pub verdict: Verdict,
        /// The page, repaired if it was. Null if a reply has none.
        #[cfg_attr(feature = "openapi", schema(value_type = Option<String>, required))]
        pub page: Option<Content>,
        /// Every file, the page included, each repaired if it was.
        #[cfg_attr(feature = "openapi", schema(value_type = BTreeMap<String, String>))]
        pub files: BTreeMap<String, Content>,
    }
}

wire_struct! {
    /// A call's result, without the files.
    Verdict {
        /// Whether the page can be delivered.
        pub ok: bool,
        pub outcome: OutcomeName,
        /// The page's name among the files. Null if a reply has none.
        #[cfg_attr(feature = "openapi", schema(required))]
        pub entry: Option<String>,
        /// What a fix changed or, if the outcome is `fixable`, would change.
        pub patches: Vec<Patch>,
        /// The errors that block the page.
        pub diagnostics: Vec<Diagnostic>,
        /// Likely faults that block nothing.
        pub warnings: Vec<Diagnostic>,
        /// Every error in its context, as text to give a model for a retry. Null if there is none.
        #[cfg_attr(feature = "openapi", schema(required))]
        pub feedback: Option<String>,
        /// The whole summary, in the names of Open Design's gate.
        pub validation: Validation,
        /// Holds no content. Keep it as a line of JSON for `pagegate report`.
        pub record: Record,
    }
}

wire_struct! {
    /// One rule applied to one fault. The place is that of its first edit, in the original.
    Patch {
        pub rule: RepairRule,
        pub file: String,
        pub line: u32,
        pub column: u32,
    }
}

impl Answer {
    /// `files` has the verdict's entry, if there is one.
    pub fn new(verdict: Verdict, files: BTreeMap<String, Content>) -> Self {
        Self { page: verdict.entry.as_ref().map(|entry| files[entry].clone()), verdict, files }
    }
}
