//! The requests and responses of the daemon's HTTP API. Times are milliseconds since the Unix
//! epoch. Unknown fields of a request are ignored.

use crate::{
    CheckReason, Checker, Diagnostic, Labels, NotInspected, RunStatus, Validation, ValidationSchema,
};

/// The broken candidates that an agent may show to the Agent tool in one Run.
pub const MAX_TOOL_ATTEMPTS: u32 = 3;
/// The variable that gives an agent the daemon's address.
pub const DAEMON_URL_VARIABLE: &str = "OD_DAEMON_URL";
/// The variable that gives an agent its token for the Agent tool.
pub const TOOL_TOKEN_VARIABLE: &str = "OD_TOOL_TOKEN";
/// The variable that switches the gate off in a Run.
pub const FINALIZER_VARIABLE: &str = "OD_DELIVERABLE_SYNTAX_FINALIZER";

wire_struct! {
    /// The one line that the daemon prints once it listens.
    Listening {
        pub url: String,
        /// Null with `--no-token`.
        pub token_file: Option<String>,
    }
}

wire_struct! {
    Health {
        pub ok: bool,
        pub version: String,
    }
}

wire_struct! {
    /// The settings that a client may change. In an update, an absent field keeps its value.
    #[derive(Default)]
    AppConfig {
        /// The agent of a Run that names none.
        #[serde(default)]
        pub agent_id: Option<String>,
        #[serde(default)]
        pub telemetry: TelemetryConsent,
    }
}

wire_struct! {
    /// What the user agrees to send. Content and manifests are never uploaded, whatever is set.
    #[derive(Copy, Default)]
    TelemetryConsent {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub metrics: Option<bool>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub content: Option<bool>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub artifact_manifest: Option<bool>,
    }
}

wire_struct! {
    CreateProject {
        /// Names the project's folder: 1 to 128 letters, digits, `.`, `_` and `-`, with no leading
        /// dot. It is unique in any letter case.
        pub id: String,
        pub name: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub metadata: Option<ProjectMetadata>,
    }
}

wire_struct! {
    #[derive(Default)]
    ProjectMetadata {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub kind: Option<String>,
        /// The page to deliver, relative to the project's folder.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub entry_file: Option<String>,
    }
}

wire_struct! {
    Project {
        pub id: String,
        pub name: String,
        pub metadata: ProjectMetadata,
        pub created_at: u64,
    }
}

wire_struct! {
    ProjectCreated {
        pub project: Project,
        /// For clients that expect one. Runs share only their project's files.
        pub conversation_id: String,
    }
}

wire_struct! {
    #[derive(Default)]
    CreateRun {
        pub project_id: String,
        /// One of the config file's agents; by default the app config's, else `default_agent`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub agent_id: Option<String>,
        pub message: String,
        /// Makes the request safe to repeat: the same id gives the same Run, while that is kept.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub client_request_id: Option<String>,
        /// The evaluated task that this Run belongs to.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub case_id: Option<String>,
        /// The caller's own names and values, for the Run's record.
        #[serde(default, skip_serializing_if = "Labels::is_empty")]
        #[cfg_attr(feature = "openapi", schema(value_type = std::collections::BTreeMap<String, String>))]
        pub labels: Labels,
    }
}

wire_struct! {
    RunCreated {
        pub run_id: String,
        /// Whether an earlier request with this `clientRequestId` made the Run.
        pub reused: bool,
    }
}

wire_struct! {
    /// One turn of an agent in a project. What is not known yet is null.
    Run {
        pub id: String,
        pub project_id: String,
        pub agent_id: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub case_id: Option<String>,
        /// The caller's own names and values, for the Run's record.
        #[serde(default, skip_serializing_if = "Labels::is_empty")]
        #[cfg_attr(feature = "openapi", schema(value_type = std::collections::BTreeMap<String, String>))]
        pub labels: Labels,
        pub status: RunStatus,
        pub created_at: u64,
        pub terminal_at: Option<u64>,
        /// The agent's, and 0 if it ended its turn over ACP. Null if it never started or a signal ended it.
        pub exit_code: Option<i32>,
        /// Why it failed. For a blocked page it is `file:line:column: message (reason)`.
        pub error: Option<String>,
        pub error_code: Option<ErrorCode>,
        pub deliverable_validation: Option<DeliverableValidation>,
        pub deliverable_entry_file: Option<String>,
        /// What the user should be told besides: that the agent wrote nothing, or changed its gate.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub notices: Vec<String>,
        /// Absent when the gate did not run.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub deliverable_syntax_validation: Option<Validation>,
    }
}

wire_enum! {
    /// Whether a Run produced an entry for the gate to judge. It says nothing of the verdict.
    DeliverableValidation { Valid, EntryMissing, EntryNotTouched }
}

wire_struct! {
    /// Runs, oldest first.
    RunList {
        pub runs: Vec<Run>,
        /// If there are more, the value of `after` that asks for them.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub next: Option<u64>,
    }
}

wire_struct! {
    RunCanceled {
        pub ok: bool,
        pub run: Run,
    }
}

wire_struct! {
    /// How many Runs were deleted.
    Pruned { pub deleted: u64 }
}

wire_enum! {
    /// The name of a server-sent event of a Run.
    EventKind {
        /// The Run left the queue. The data is the Run.
        Start,
        /// The data is an `AgentOutput`.
        Agent,
        /// The data is a `Diagnostic` of the gate.
        Diagnostic,
        /// The data is an `ErrorDetail`.
        Error,
        /// Always the last. The data is the terminal Run.
        End,
    }
}

wire_struct! {
    /// A piece of what an agent said.
    AgentOutput {
        pub stream: AgentStream,
        pub text: String,
    }
}

wire_enum! {
    AgentStream {
        Stdout,
        Stderr,
        /// An ACP agent's reply.
        Message,
        /// An ACP agent's reasoning.
        Thought,
        /// The title of an ACP agent's tool call.
        Tool,
        /// A remark of pagegate's own, such as a permission that it refused.
        Notice,
    }
}

wire_struct! {
    /// The Agent tool's answer: a check's result, with one more status, and what to do next.
    ToolCheck {
        pub schema: ValidationSchema,
        pub checker: Checker,
        pub status: ToolStatus,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub reason: Option<CheckReason>,
        pub candidate_hash: String,
        pub checked_files: Vec<String>,
        pub diagnostics: Vec<Diagnostic>,
        #[serde(default)]
        pub warnings: Vec<Diagnostic>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub not_inspected: Vec<NotInspected>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub feedback: Option<String>,
        pub repair: ToolRepair,
    }
}

wire_struct! {
    /// What the agent should do next. With `stop`, the answer's `status` is `exhausted`.
    ToolRepair {
        pub action: ToolAction,
        pub attempt: u32,
        pub max_attempts: u32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub reason: Option<ToolStopReason>,
    }
}

wire_enum! { ToolStatus { Pass, Repairable, Incomplete, Skipped, Exhausted } }
wire_enum! {
    ToolAction {
        /// The page is not broken, or there is none yet.
        None,
        /// It is one of the first three broken pages.
        Repair,
        Stop,
    }
}

wire_enum! {
    ToolStopReason {
        /// It is the fourth broken page.
        AttemptLimitReached,
        /// The same broken page was shown before.
        NoProgress,
    }
}

wire_struct! {
    /// The body of every response that is not a success.
    ErrorBody { pub error: ErrorDetail }
}

wire_struct! {
    ErrorDetail {
        pub code: ErrorCode,
        pub message: String,
    }
}

wire_enum! {
    /// Why a request or a Run failed.
    ErrorCode {
        /// 400.
        BadRequest = "BAD_REQUEST",
        /// 401: the token is missing or wrong.
        Unauthorized = "UNAUTHORIZED",
        /// 403: the `Host` or the `Origin` is foreign.
        Forbidden = "FORBIDDEN",
        /// 404.
        NotFound = "NOT_FOUND",
        /// 405.
        MethodNotAllowed = "METHOD_NOT_ALLOWED",
        /// 409.
        ProjectExists = "PROJECT_EXISTS",
        /// 409: the project has an open Run.
        ProjectBusy = "PROJECT_BUSY",
        /// 409: another request had this `clientRequestId`.
        IdempotencyConflict = "IDEMPOTENCY_CONFLICT",
        /// 409: the Run has not ended.
        RunNotTerminal = "RUN_NOT_TERMINAL",
        /// 408.
        RequestTimeout = "REQUEST_TIMEOUT",
        /// 413.
        PayloadTooLarge = "PAYLOAD_TOO_LARGE",
        /// 429.
        QueueFull = "QUEUE_FULL",
        /// 503.
        ShuttingDown = "SHUTTING_DOWN",
        /// 507: the disk is full, or the store failed.
        StorageFailed = "STORAGE_FAILED",
        InternalError = "INTERNAL_ERROR",
        /// The agent failed, or the gate blocked its page.
        AgentExecutionFailed = "AGENT_EXECUTION_FAILED",
        /// The agent's program could not be started.
        AgentUnavailable = "AGENT_UNAVAILABLE",
        AgentTimedOut = "AGENT_TIMED_OUT",
        /// The daemon stopped before the Run ended.
        RunInterrupted = "RUN_INTERRUPTED",
    }
}
