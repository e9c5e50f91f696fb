// Generated from crates/pagegate-contract by `cargo xtask types`. Do not edit.

/** Whether the page is delivered. */
export type Action =
  | "allow"
  | "fail"
  | "warn";

export type CaseStatus =
  | "succeeded"
  | "failed"
  | "canceled";

/** Why a check is incomplete or skipped. */
export type CheckReason =
  | "limit_exceeded"
  | "file_unreadable"
  | "path_outside_project"
  | "checker_error"
  | "process_tree_not_quiescent"
  | "non_web_deliverable"
  | "template";

/** The verdict on one entry page and its related code files. */
export interface CheckResult {
  /** `sha256:` and the digest of `web-syntax@1`, and then for each file of `file`, its name, `bytes`, its length and its bytes, with a NUL after each. If a repair has passed its check, it is that of the repair. */
  candidateHash: string;
  /** Names from the project root, in path order. */
  checkedFiles: string[];
  checker: Checker;
  /** Every error, those with a safe patch included, at its place in the file as it was read. */
  diagnostics: Diagnostic[];
  /** The errors with lines of the page around them, as plain text to give a model. */
  feedback?: string | undefined;
  level?: Level | undefined;
  /** Local scripts that the page loads and that could not be judged. They block nothing. */
  notInspected?: NotInspected[] | undefined;
  reason?: CheckReason | undefined;
  status: CheckStatus;
  /** Likely faults that block nothing. Absent in results that 0.1.0 stored, as is `level`. */
  warnings?: Diagnostic[] | undefined;
}

/** The verdict on a candidate. */
export type CheckStatus =
  | "pass"
  | "repairable"
  | "incomplete"
  | "skipped";

/** The checker's name and version, which also seeds the candidate hash. */
export type Checker =
  | "web-syntax@1";

/** What the gate found and did in one Run. */
export interface DeliverableSyntax {
  /** The sum of all checks, with their reading and hashing. */
  checkerDurationMs?: number | undefined;
  /** Accepted proposals plus the commit. It overlaps the proposal time: never add them. */
  repairDurationMs?: number | undefined;
  /** The same window under the name that Open Design's dashboards read. No proof of success. */
  repairToDeliveryDurationMs?: number | undefined;
  /** From the start of the first failed check to the terminal, failures included. */
  repairToTerminalDurationMs?: number | undefined;
  /** From the start of the first failed check to the start of the passing one. */
  repairWindowDurationMs?: number | undefined;
  /** Evaluating proposals, refusals included. */
  safeFixProposalDurationMs?: number | undefined;
  /** The rules of staged patches, committed or not. */
  appliedRepairRules: RepairRule[];
  /** 0 or 1, and absent in the same case. */
  blockedBrokenDeliveryCount?: number | undefined;
  checkCount: number;
  checkedFileCount: number;
  /** The codes of the errors that the page arrived with, repaired or not. */
  faultCodes?: DiagnosticCode[] | undefined;
  finalization?: Finalization | undefined;
  initialDiagnosticCount: number;
  latestDiagnosticCount: number;
  level?: Level | undefined;
  /** Absent for Runs of 0.1.0, as are the next two. */
  outcome?: OutcomeName | undefined;
  /** 0 or 1, for dashboards that sum. Absent without a `finalization`: unknown is not zero. */
  recoveredDeliveryCount?: number | undefined;
  repairExecutor?: RepairMode | undefined;
  repairOutcome: RepairOutcome;
  repairableCheckCount: number;
  safeFixProposalCount: number;
  schemaVersion: RecordSchema;
  /** The last check's status. */
  status: CheckStatus;
  terminalRunStatus: RunStatus;
}

/** One fault. Positions count from 1 in the whole file, columns in UTF-16 units. */
export interface Diagnostic {
  /** The name of a `DiagnosticCode`, or a code of another version. */
  code: string;
  column: number;
  /** The column after the fault's last character. */
  endColumn: number;
  endLine: number;
  file: string;
  /** What to try: advice, and the rival readings of a refused repair. */
  hints?: string[] | undefined;
  /** Other places in the candidate that explain the fault. */
  labels?: Label[] | undefined;
  line: number;
  message: string;
  source: DiagnosticSource;
}

/** The kind of a diagnostic. The names are stable, and `docs/reference/codes.md` lists them. */
export type DiagnosticCode =
  | "JS_UNEXPECTED_TOKEN"
  | "JS_UNEXPECTED_END"
  | "JS_UNTERMINATED_STRING"
  | "JS_UNTERMINATED_TEMPLATE"
  | "JS_UNTERMINATED_COMMENT"
  | "JS_UNTERMINATED_REGEX"
  | "JS_UNBALANCED_BRACKET"
  | "JS_INVALID_CHARACTER"
  | "JS_INVALID_REGEX"
  | "JS_REDECLARED"
  | "JS_MODULE_SYNTAX"
  | "JS_UNSUPPORTED_SYNTAX"
  | "JS_EARLY_ERROR"
  | "JS_END_TAG_IN_SCRIPT"
  | "JS_MARKUP_IN_SCRIPT"
  | "JS_MARKDOWN_FENCE"
  | "JS_TEMPLATE_SYNTAX"
  | "JS_INVALID_IMPORT_MAP"
  | "JS_TOO_COMPLEX"
  | "JS_CHECKER_ERROR"
  | "HTML_EMPTY_PAGE"
  | "HTML_CUT_OFF"
  | "HTML_UNCLOSED_SCRIPT"
  | "HTML_UNCLOSED_ELEMENT"
  | "HTML_NOT_A_PAGE"
  | "HTML_STRAY_TEXT"
  | "HTML_LOST_START"
  | "HTML_NO_PAGE_IN_REPLY"
  | "HTML_RIVAL_PAGES"
  | "HTML_TOO_COMPLEX"
  | "LOAD_UNRESOLVED_IMPORT"
  | "LOAD_MISSING_FILE"
  | "LOAD_MISSING_EXPORT"
  | "LOAD_MODULE_AS_SCRIPT"
  | "LOAD_NO_BABEL"
  | "LOAD_HANDLER_NOT_DEFINED"
  | "LOAD_NOT_DEFINED"
  | "LOAD_BEFORE_INITIALIZATION"
  | "LOAD_CONSTANT_ASSIGNED"
  | "LOAD_MISSING_ELEMENT"
  | "LOAD_NOT_ASSIGNED"
  | "LOAD_NOT_A_FUNCTION"
  | "LOAD_LIBRARY_MISUSE"
  | "LOAD_UNDECLARED_NAME"
  | "LOAD_UNSEEN_FILE"
  | "LOAD_DEAD_ADDRESS"
  | "BROWSER_UNCAUGHT_ERROR"
  | "BROWSER_SCRIPT_NOT_LOADED"
  | "BROWSER_SHADER_ERROR"
  | "BROWSER_HANG"
  | "BROWSER_CRASH"
  | "BROWSER_CONSOLE_ERROR"
  | "BROWSER_BLANK_PAGE"
  | "BROWSER_INCONCLUSIVE"
  | "BROWSER_UNAVAILABLE"
  | "FILE_TOO_MANY"
  | "FILE_TOO_LARGE"
  | "FILE_TOTAL_TOO_LARGE"
  | "FILE_UNREADABLE"
  | "FILE_NOT_CHECKED"
  | "FILE_NOT_COMMITTED"
  | "PATH_OUTSIDE_PROJECT";

/** The part of a candidate that a diagnostic is about. */
export type DiagnosticSource =
  | "file"
  | "html"
  | "inline_script";

/** The gate's decision on a delivery. */
export interface Finalization {
  action: Action;
  committedPatchCount: number;
  /** Distinct, in order of first use; empty unless committed. */
  committedRepairRules: RepairRule[];
  /** Absent in records of Open Design's gate. */
  gateVersion?: string | undefined;
  /** The first check's verdict. */
  initialStatus: CheckStatus;
  reason?: FinalizationReason | undefined;
  refusal?: Refusal | undefined;
  repairEngine: RepairEngine;
  /** Includes patches that were later discarded. */
  stagedPatchCount: number;
  /** With the next two, it lets reports compare like with like. */
  summaryVersion: number;
}

/** Why a page was not allowed. */
export type FinalizationReason =
  | "attempt_limit_reached"
  | "repair_budget_exceeded"
  | "no_safe_fix"
  | "no_progress"
  | "verification_failed"
  | "commit_conflict"
  | "commit_failed"
  | "check_incomplete"
  | "internal_error";

/** A place that explains a diagnostic, such as the first of two declarations. */
export interface Label {
  column: number;
  endColumn: number;
  endLine: number;
  file: string;
  line: number;
  message: string;
}

/** How much a check asks of a page. Each level includes the one before it. */
export type Level =
  | "syntax"
  | "load"
  | "browser";

/** Past one of these the check is incomplete, and the page is blocked. */
export interface LimitOptions {
  /** By default 16 MiB. */
  maxFileBytes?: number | undefined;
  /** By default 1,000. */
  maxFiles?: number | undefined;
  /** By default 64 MiB. */
  maxTotalBytes?: number | undefined;
}

/** The work that the gate did. */
export interface Metrics {
  /** The sum of all checks, with their reading and hashing. */
  checkerDurationMs?: number | undefined;
  /** Accepted proposals plus the commit. It overlaps the proposal time: never add them. */
  repairDurationMs?: number | undefined;
  /** The same window under the name that Open Design's dashboards read. No proof of success. */
  repairToDeliveryDurationMs?: number | undefined;
  /** From the start of the first failed check to the terminal, failures included. */
  repairToTerminalDurationMs?: number | undefined;
  /** From the start of the first failed check to the start of the passing one. */
  repairWindowDurationMs?: number | undefined;
  /** Evaluating proposals, refusals included. */
  safeFixProposalDurationMs?: number | undefined;
  /** The rules of staged patches, committed or not. */
  appliedRepairRules: RepairRule[];
  checkCount: number;
  /** The codes of the errors that the page arrived with. Absent in results that 0.1.0 stored. */
  faultCodes?: DiagnosticCode[] | undefined;
  /** The faults in the first check. */
  initialDiagnosticCount: number;
  /** The faults in the last check. */
  latestDiagnosticCount: number;
  /** May be absent in results of Open Design's gate. */
  repairExecutor?: RepairMode | undefined;
  /** The checks that found an error. */
  repairableCheckCount: number;
  /** The faults for which a repair was sought. */
  safeFixProposalCount: number;
  schema: MetricsSchema;
}

export type MetricsSchema =
  | "open-design.deliverable-syntax-metrics/v1";

/** A script that is missing, lies outside the project, is a template or is no code. */
export interface NotInspected {
  reason: CheckReason;
  /** Its address as a tag or an import gives it, or the name of a related file. */
  src: string;
}

/** What becomes of a page that stays broken, or whose check is incomplete. */
export type OnBroken =
  | "fail"
  | "warn";

/** The settings of one call, and what its record says of it. */
export interface Options {
  /** The task that this call belongs to. Give a retry the id of its first attempt. */
  caseId?: string | undefined;
  /** Makes a diagnostic code an error or a warning, or turns it off. */
  codes?: Record<string, Severity> | undefined;
  /** The globals that the host gives its pages. */
  globals?: string[] | undefined;
  /** Names and values for the record, such as the model's. */
  labels?: Record<string, string> | undefined;
  /** How much to ask of the page. By default `load`. */
  level?: Level | undefined;
  /** How large the page and its scripts may be. */
  limits?: LimitOptions | undefined;
  /** With `warn`, a fix delivers a page that stays broken. */
  onBroken?: OnBroken | undefined;
}

/** What became of a page, in one word. */
export type OutcomeName =
  | "clean"
  | "repaired"
  | "fixable"
  | "blocked"
  | "skipped";

/** One rule applied to one fault. The place is that of its first edit, in the original. */
export interface Patch {
  column: number;
  file: string;
  line: number;
  rule: RepairRule;
}

/** How one terminal Run ended. It is stored as one JSON line. */
export interface OutcomeRecord {
  /** When it ended, in milliseconds since the Unix epoch. Absent in records of 0.1.0. */
  at?: number | undefined;
  /** Shared by the pages of one call, which are one attempt at their task and not its retries. */
  attemptId?: string | undefined;
  /** The task that the Run belongs to, in 1 to 256 bytes. A hook makes one for each page and turn. */
  caseId?: string | undefined;
  /** How that task ended, if that is known. A page that is gated on its own is the whole task, which succeeds when the page is delivered. For an agent's Run, whoever evaluates adds it. */
  caseStatus?: CaseStatus | undefined;
  /** Absent when the gate did not run. */
  deliverableSyntax?: DeliverableSyntax | undefined;
  /** The caller's own: at most 64, with names of up to 64 bytes and values of up to 256. None may be named `day` or `week`. */
  labels?: Record<string, string> | undefined;
  runId: string;
}

export type RecordSchema =
  | "deliverable-syntax-telemetry-v1";

/** Why there is no safe fix. */
export type Refusal =
  | "unsupported_syntax_error"
  | "ambiguous_diagnostic"
  | "multiple_files"
  | "file_unreadable"
  | "path_outside_project";

export type RepairEngine =
  | "host-safe-fixer@2";

export type RepairMode =
  | "host_safe_fixer";

/** What became of repair in one Run. */
export type RepairOutcome =
  | "not_applicable"
  | "not_needed"
  | "repaired"
  | "exhausted"
  | "unresolved";

/** The name of a repair rule. `pagegate rules` says what each repairs and refuses. */
export type RepairRule =
  | "normalize_mismatched_string_quote"
  | "normalize_html_attribute_quotes"
  | "escape_quote_inside_string"
  | "escape_raw_newline_in_string"
  | "normalize_curly_string_quotes"
  | "remove_stray_backslashes"
  | "escape_backticks_inside_template"
  | "escape_embedded_script_end_tag"
  | "restore_script_end_tag"
  | "insert_missing_closing_delimiter"
  | "remove_extra_closing_delimiter"
  | "replace_wrong_closing_delimiter"
  | "decode_html_entity_operator"
  | "normalize_unicode_lookalike"
  | "remove_markdown_fence"
  | "restore_script_type"
  | "escape_quotes_in_handler"
  | "remove_repeated_declaration"
  | "insert_missing_key"
  | "insert_missing_comma"
  | "quote_css_value"
  | "join_split_name"
  | "replace_word_operator"
  | "close_unterminated_string"
  | "close_unterminated_template"
  | "close_unterminated_block_comment";

/** How much of the Host's patch budget is used. */
export interface RepairState {
  attempt: number;
  maxAttempts: number;
  mode: RepairMode;
}

export type RunStatus =
  | "queued"
  | "running"
  | "succeeded"
  | "failed"
  | "canceled";

/** What a finding does. */
export type Severity =
  | "error"
  | "warning"
  | "off";

/** Fractional milliseconds from a monotonic clock, absent where they do not apply. */
export interface Timings {
  /** The sum of all checks, with their reading and hashing. */
  checkerDurationMs?: number | undefined;
  /** Accepted proposals plus the commit. It overlaps the proposal time: never add them. */
  repairDurationMs?: number | undefined;
  /** The same window under the name that Open Design's dashboards read. No proof of success. */
  repairToDeliveryDurationMs?: number | undefined;
  /** From the start of the first failed check to the terminal, failures included. */
  repairToTerminalDurationMs?: number | undefined;
  /** From the start of the first failed check to the start of the passing one. */
  repairWindowDurationMs?: number | undefined;
  /** Evaluating proposals, refusals included. */
  safeFixProposalDurationMs?: number | undefined;
}

/** `deliverableSyntaxValidation`: the last check's result and how the gate got there. Decide on `outcome` or `finalization.action`, since `status` is `pass` for a repair that could not be written. */
export interface Validation {
  /** `sha256:` and the digest of `web-syntax@1`, and then for each file of `file`, its name, `bytes`, its length and its bytes, with a NUL after each. If a repair has passed its check, it is that of the repair. */
  candidateHash: string;
  /** Names from the project root, in path order. */
  checkedFiles: string[];
  checker: Checker;
  /** Every error, those with a safe patch included, at its place in the file as it was read. */
  diagnostics: Diagnostic[];
  /** The errors with lines of the page around them, as plain text to give a model. */
  feedback?: string | undefined;
  level?: Level | undefined;
  /** Local scripts that the page loads and that could not be judged. They block nothing. */
  notInspected?: NotInspected[] | undefined;
  reason?: CheckReason | undefined;
  status: CheckStatus;
  /** Likely faults that block nothing. Absent in results that 0.1.0 stored, as is `level`. */
  warnings?: Diagnostic[] | undefined;
  /** Milliseconds since the Unix epoch. */
  checkedAt: number;
  /** Absent when the page was only checked. */
  finalization?: Finalization | undefined;
  metrics: Metrics;
  /** Absent in results that 0.1.0 stored. */
  outcome?: OutcomeName | undefined;
  /** Present once a patch is staged. */
  repairState?: RepairState | undefined;
  schema: ValidationSchema;
  source: ValidationSource;
}

export type ValidationSchema =
  | "open-design.deliverable-syntax-tool/v1";

export type ValidationSource =
  | "run_finalizer";

/** A call's result, without the files. */
export interface Verdict {
  /** The errors that block the page. */
  diagnostics: Diagnostic[];
  /** The page's name among the files. Null if a reply has none. */
  entry: string | null;
  /** Every error in its context, as text to give a model for a retry. Null if there is none. */
  feedback: string | null;
  /** Whether the page can be delivered. */
  ok: boolean;
  outcome: OutcomeName;
  /** What a fix changed or, if the outcome is `fixable`, would change. */
  patches: Patch[];
  /** Holds no content. Keep it as a line of JSON for `pagegate report`. */
  record: OutcomeRecord;
  /** The whole summary, in the names of Open Design's gate. */
  validation: Validation;
  /** Likely faults that block nothing. */
  warnings: Diagnostic[];
}
