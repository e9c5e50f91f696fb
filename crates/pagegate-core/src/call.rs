//! All that a call of a package or of `POST /api/fix` does, so that a binding only converts values.

use std::fmt::Display;

use pagegate_contract::Attribution;
use pagegate_contract::embed::{Answer, Input, Options, Patch, Verb, Verdict};
use serde::de::DeserializeOwned;

use crate::{Cache, Engine, Host, Limits, Report, Settings, Submission};

/// A call whose arguments are in order.
#[derive(Debug, Clone)]
pub struct Call {
    verb: Verb,
    submission: Submission,
    settings: Settings,
    attribution: Attribution,
}

/// A wrong argument. Its message starts with the argument's name.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{argument}: {cause}")]
pub struct Misuse {
    argument: String,
    cause: String,
    is_of_type: bool,
}

impl Misuse {
    /// The argument has the wrong type, is missing, or does not exist.
    pub fn of_type(argument: impl Display, cause: impl Display) -> Self {
        Self { is_of_type: true, ..Self::of_value(argument, cause) }
    }

    /// The argument has the right type, and a value that cannot be used.
    pub fn of_value(argument: impl Display, cause: impl Display) -> Self {
        Self { argument: argument.to_string(), cause: cause.to_string(), is_of_type: false }
    }

    /// Some languages have one error for a wrong type and another for a wrong value.
    pub fn is_of_type(&self) -> bool {
        self.is_of_type
    }
}

/// The options in a JSON object. One that does not exist is refused, since it is likely a slip.
pub fn read_options<T: DeserializeOwned>(
    given: serde_json::Map<String, serde_json::Value>,
) -> Result<T, Misuse> {
    let mut unknown = None;
    // An optional value shows in a path as `?`.
    let mut note =
        |path: serde_ignored::Path<'_>| unknown = Some(path.to_string().replace(".?", ""));
    let watched = serde_ignored::Deserializer::new(serde_json::Value::Object(given), &mut note);
    let options = serde_path_to_error::deserialize(watched).map_err(|error| {
        let misuse = Misuse::of_value(error.path(), error.inner());
        Misuse { is_of_type: misuse.cause.starts_with("invalid type"), ..misuse }
    })?;
    unknown.map_or(Ok(options), |name| Err(Misuse::of_type(name, "there is no such option")))
}

impl Call {
    /// Each of `options` that is given takes the place of that in `settings`.
    pub fn new(
        verb: Verb,
        input: Input,
        options: Options,
        mut settings: Settings,
    ) -> Result<Self, Misuse> {
        let Options { level, codes, globals, limits, on_broken, case_id, labels } = options;
        let codes = codes.unwrap_or_default().try_into();
        settings.codes.overrule(codes.map_err(|cause| Misuse::of_value("codes", cause))?);
        let (limits, usual) = (limits.unwrap_or_default(), settings.limits);
        let settings = Settings {
            level: level.unwrap_or(settings.level),
            globals: globals.unwrap_or(settings.globals),
            limits: Limits {
                max_files: limits.max_files.unwrap_or(usual.max_files),
                max_file_bytes: limits.max_file_bytes.unwrap_or(usual.max_file_bytes),
                max_total_bytes: limits.max_total_bytes.unwrap_or(usual.max_total_bytes),
            },
            on_broken: on_broken.unwrap_or(settings.on_broken),
            ..settings
        };
        let attribution = Attribution { case_id, labels: labels.unwrap_or_default() };
        Ok(Self {
            verb,
            submission: Submission::of(input, &settings.limits)?,
            settings,
            attribution,
        })
    }

    /// `run_id` is for the record, and must be like no other.
    pub fn answer(self, host: &dyn Host, run_id: String) -> Answer {
        let engine = Engine { settings: &self.settings, host, cache: &Cache::default() };
        let report = engine.submit(&self.submission, self.verb);
        self.conclude(report, run_id)
    }

    /// The result of a call that the gate could not finish, because of `cause`.
    pub fn withhold(self, host: &dyn Host, run_id: String, cause: impl Display) -> Answer {
        let settings = self.submission.settings_from(&self.settings);
        let engine = Engine { settings: &settings, host, cache: &Cache::default() };
        let report = engine.give_up(&self.submission, self.verb, cause);
        self.conclude(report, run_id)
    }

    fn conclude(self, report: Report, run_id: String) -> Answer {
        let entry = self.submission.entry().map(str::to_owned);
        let files = self.submission.into_files(&report);
        let patches = report.repair().into_iter().flat_map(|repair| {
            let patches = repair.patches.iter();
            patches.map(|it| Patch {
                rule: it.rule,
                file: repair.file.clone(),
                line: it.line,
                column: it.column,
            })
        });
        let verdict = Verdict {
            ok: report.is_deliverable(),
            outcome: report.outcome().name(),
            entry,
            patches: patches.collect(),
            diagnostics: report.diagnostics().to_vec(),
            warnings: report.warnings().to_vec(),
            feedback: report.feedback().map(str::to_owned),
            record: report.record(run_id, &self.attribution),
            validation: report.validation,
        };
        Answer::new(verdict, files)
    }
}
