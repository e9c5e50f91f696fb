"""Generated from crates/pagegate-contract by `cargo xtask types`. Do not edit."""

# fmt: off
from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypedDict

if TYPE_CHECKING:
    from typing_extensions import NotRequired


Action = Literal[
    "allow",
    "fail",
    "warn",
]
"""Whether the page is delivered."""


CaseStatus = Literal[
    "succeeded",
    "failed",
    "canceled",
]


CheckReason = Literal[
    "limit_exceeded",
    "file_unreadable",
    "path_outside_project",
    "checker_error",
    "process_tree_not_quiescent",
    "non_web_deliverable",
    "template",
]
"""Why a check is incomplete or skipped."""


class CheckResult(TypedDict):
    """The verdict on one entry page and its related code files."""
    candidateHash: str
    """`sha256:` and the digest of `web-syntax@1`, and then for each file of `file`, its name, `bytes`, its length and its bytes, with a NUL after each. If a repair has passed its check, it is that of the repair."""
    checkedFiles: list[str]
    """Names from the project root, in path order."""
    checker: Checker
    diagnostics: list[Diagnostic]
    """Every error, those with a safe patch included, at its place in the file as it was read."""
    feedback: NotRequired[str]
    """The errors with lines of the page around them, as plain text to give a model."""
    level: NotRequired[Level]
    notInspected: NotRequired[list[NotInspected]]
    """Local scripts that the page loads and that could not be judged. They block nothing."""
    reason: NotRequired[CheckReason]
    status: CheckStatus
    warnings: NotRequired[list[Diagnostic]]
    """Likely faults that block nothing. Absent in results that 0.1.0 stored, as is `level`."""


CheckStatus = Literal[
    "pass",
    "repairable",
    "incomplete",
    "skipped",
]
"""The verdict on a candidate."""


Checker = Literal[
    "web-syntax@1",
]
"""The checker's name and version, which also seeds the candidate hash."""


class DeliverableSyntax(TypedDict):
    """What the gate found and did in one Run."""
    checkerDurationMs: NotRequired[float]
    """The sum of all checks, with their reading and hashing."""
    repairDurationMs: NotRequired[float]
    """Accepted proposals plus the commit. It overlaps the proposal time: never add them."""
    repairToDeliveryDurationMs: NotRequired[float]
    """The same window under the name that Open Design's dashboards read. No proof of success."""
    repairToTerminalDurationMs: NotRequired[float]
    """From the start of the first failed check to the terminal, failures included."""
    repairWindowDurationMs: NotRequired[float]
    """From the start of the first failed check to the start of the passing one."""
    safeFixProposalDurationMs: NotRequired[float]
    """Evaluating proposals, refusals included."""
    appliedRepairRules: list[RepairRule]
    """The rules of staged patches, committed or not."""
    blockedBrokenDeliveryCount: NotRequired[int]
    """0 or 1, and absent in the same case."""
    checkCount: int
    checkedFileCount: int
    faultCodes: NotRequired[list[DiagnosticCode]]
    """The codes of the errors that the page arrived with, repaired or not."""
    finalization: NotRequired[Finalization]
    initialDiagnosticCount: int
    latestDiagnosticCount: int
    level: NotRequired[Level]
    outcome: NotRequired[OutcomeName]
    """Absent for Runs of 0.1.0, as are the next two."""
    recoveredDeliveryCount: NotRequired[int]
    """0 or 1, for dashboards that sum. Absent without a `finalization`: unknown is not zero."""
    repairExecutor: NotRequired[RepairMode]
    repairOutcome: RepairOutcome
    repairableCheckCount: int
    safeFixProposalCount: int
    schemaVersion: RecordSchema
    status: CheckStatus
    """The last check's status."""
    terminalRunStatus: RunStatus


class Diagnostic(TypedDict):
    """One fault. Positions count from 1 in the whole file, columns in UTF-16 units."""
    code: str
    """The name of a `DiagnosticCode`, or a code of another version."""
    column: int
    endColumn: int
    """The column after the fault's last character."""
    endLine: int
    file: str
    hints: NotRequired[list[str]]
    """What to try: advice, and the rival readings of a refused repair."""
    labels: NotRequired[list[Label]]
    """Other places in the candidate that explain the fault."""
    line: int
    message: str
    source: DiagnosticSource


DiagnosticCode = Literal[
    "JS_UNEXPECTED_TOKEN",
    "JS_UNEXPECTED_END",
    "JS_UNTERMINATED_STRING",
    "JS_UNTERMINATED_TEMPLATE",
    "JS_UNTERMINATED_COMMENT",
    "JS_UNTERMINATED_REGEX",
    "JS_UNBALANCED_BRACKET",
    "JS_INVALID_CHARACTER",
    "JS_INVALID_REGEX",
    "JS_REDECLARED",
    "JS_MODULE_SYNTAX",
    "JS_UNSUPPORTED_SYNTAX",
    "JS_EARLY_ERROR",
    "JS_END_TAG_IN_SCRIPT",
    "JS_MARKUP_IN_SCRIPT",
    "JS_MARKDOWN_FENCE",
    "JS_TEMPLATE_SYNTAX",
    "JS_INVALID_IMPORT_MAP",
    "JS_TOO_COMPLEX",
    "JS_CHECKER_ERROR",
    "HTML_EMPTY_PAGE",
    "HTML_CUT_OFF",
    "HTML_UNCLOSED_SCRIPT",
    "HTML_UNCLOSED_ELEMENT",
    "HTML_NOT_A_PAGE",
    "HTML_STRAY_TEXT",
    "HTML_LOST_START",
    "HTML_NO_PAGE_IN_REPLY",
    "HTML_RIVAL_PAGES",
    "HTML_TOO_COMPLEX",
    "LOAD_UNRESOLVED_IMPORT",
    "LOAD_MISSING_FILE",
    "LOAD_MISSING_EXPORT",
    "LOAD_MODULE_AS_SCRIPT",
    "LOAD_NO_BABEL",
    "LOAD_HANDLER_NOT_DEFINED",
    "LOAD_NOT_DEFINED",
    "LOAD_BEFORE_INITIALIZATION",
    "LOAD_CONSTANT_ASSIGNED",
    "LOAD_MISSING_ELEMENT",
    "LOAD_NOT_ASSIGNED",
    "LOAD_NOT_A_FUNCTION",
    "LOAD_LIBRARY_MISUSE",
    "LOAD_UNDECLARED_NAME",
    "LOAD_UNSEEN_FILE",
    "LOAD_DEAD_ADDRESS",
    "BROWSER_UNCAUGHT_ERROR",
    "BROWSER_SCRIPT_NOT_LOADED",
    "BROWSER_SHADER_ERROR",
    "BROWSER_HANG",
    "BROWSER_CRASH",
    "BROWSER_CONSOLE_ERROR",
    "BROWSER_BLANK_PAGE",
    "BROWSER_INCONCLUSIVE",
    "BROWSER_UNAVAILABLE",
    "FILE_TOO_MANY",
    "FILE_TOO_LARGE",
    "FILE_TOTAL_TOO_LARGE",
    "FILE_UNREADABLE",
    "FILE_NOT_CHECKED",
    "FILE_NOT_COMMITTED",
    "PATH_OUTSIDE_PROJECT",
]
"""The kind of a diagnostic. The names are stable, and `docs/reference/codes.md` lists them."""


DiagnosticSource = Literal[
    "file",
    "html",
    "inline_script",
]
"""The part of a candidate that a diagnostic is about."""


class Finalization(TypedDict):
    """The gate's decision on a delivery."""
    action: Action
    committedPatchCount: int
    committedRepairRules: list[RepairRule]
    """Distinct, in order of first use; empty unless committed."""
    gateVersion: NotRequired[str]
    """Absent in records of Open Design's gate."""
    initialStatus: CheckStatus
    """The first check's verdict."""
    reason: NotRequired[FinalizationReason]
    refusal: NotRequired[Refusal]
    repairEngine: RepairEngine
    stagedPatchCount: int
    """Includes patches that were later discarded."""
    summaryVersion: int
    """With the next two, it lets reports compare like with like."""


FinalizationReason = Literal[
    "attempt_limit_reached",
    "repair_budget_exceeded",
    "no_safe_fix",
    "no_progress",
    "verification_failed",
    "commit_conflict",
    "commit_failed",
    "check_incomplete",
    "internal_error",
]
"""Why a page was not allowed."""


class Label(TypedDict):
    """A place that explains a diagnostic, such as the first of two declarations."""
    column: int
    endColumn: int
    endLine: int
    file: str
    line: int
    message: str


Level = Literal[
    "syntax",
    "load",
    "browser",
]
"""How much a check asks of a page. Each level includes the one before it."""


class LimitOptions(TypedDict):
    """Past one of these the check is incomplete, and the page is blocked."""
    max_file_bytes: NotRequired[int | None]
    """By default 16 MiB."""
    max_files: NotRequired[int | None]
    """By default 1,000."""
    max_total_bytes: NotRequired[int | None]
    """By default 64 MiB."""


class Metrics(TypedDict):
    """The work that the gate did."""
    checkerDurationMs: NotRequired[float]
    """The sum of all checks, with their reading and hashing."""
    repairDurationMs: NotRequired[float]
    """Accepted proposals plus the commit. It overlaps the proposal time: never add them."""
    repairToDeliveryDurationMs: NotRequired[float]
    """The same window under the name that Open Design's dashboards read. No proof of success."""
    repairToTerminalDurationMs: NotRequired[float]
    """From the start of the first failed check to the terminal, failures included."""
    repairWindowDurationMs: NotRequired[float]
    """From the start of the first failed check to the start of the passing one."""
    safeFixProposalDurationMs: NotRequired[float]
    """Evaluating proposals, refusals included."""
    appliedRepairRules: list[RepairRule]
    """The rules of staged patches, committed or not."""
    checkCount: int
    faultCodes: NotRequired[list[DiagnosticCode]]
    """The codes of the errors that the page arrived with. Absent in results that 0.1.0 stored."""
    initialDiagnosticCount: int
    """The faults in the first check."""
    latestDiagnosticCount: int
    """The faults in the last check."""
    repairExecutor: NotRequired[RepairMode]
    """May be absent in results of Open Design's gate."""
    repairableCheckCount: int
    """The checks that found an error."""
    safeFixProposalCount: int
    """The faults for which a repair was sought."""
    schema: MetricsSchema


MetricsSchema = Literal[
    "open-design.deliverable-syntax-metrics/v1",
]


class NotInspected(TypedDict):
    """A script that is missing, lies outside the project, is a template or is no code."""
    reason: CheckReason
    src: str
    """Its address as a tag or an import gives it, or the name of a related file."""


OnBroken = Literal[
    "fail",
    "warn",
]
"""What becomes of a page that stays broken, or whose check is incomplete."""


class Options(TypedDict):
    """The settings of one call, and what its record says of it."""
    case_id: NotRequired[str | None]
    """The task that this call belongs to. Give a retry the id of its first attempt."""
    codes: NotRequired[dict[str, Severity] | None]
    """Makes a diagnostic code an error or a warning, or turns it off."""
    globals: NotRequired[list[str] | None]
    """The globals that the host gives its pages."""
    labels: NotRequired[dict[str, str] | None]
    """Names and values for the record, such as the model's."""
    level: NotRequired[Level | None]
    """How much to ask of the page. By default `load`."""
    limits: NotRequired[LimitOptions | None]
    """How large the page and its scripts may be."""
    on_broken: NotRequired[OnBroken | None]
    """With `warn`, a fix delivers a page that stays broken."""


OutcomeName = Literal[
    "clean",
    "repaired",
    "fixable",
    "blocked",
    "skipped",
]
"""What became of a page, in one word."""


class Patch(TypedDict):
    """One rule applied to one fault. The place is that of its first edit, in the original."""
    column: int
    file: str
    line: int
    rule: RepairRule


class Record(TypedDict):
    """How one terminal Run ended. It is stored as one JSON line."""
    at: NotRequired[int]
    """When it ended, in milliseconds since the Unix epoch. Absent in records of 0.1.0."""
    attemptId: NotRequired[str]
    """Shared by the pages of one call, which are one attempt at their task and not its retries."""
    caseId: NotRequired[str]
    """The task that the Run belongs to, in 1 to 256 bytes. A hook makes one for each page and turn."""
    caseStatus: NotRequired[CaseStatus]
    """How that task ended, if that is known. A page that is gated on its own is the whole task, which succeeds when the page is delivered. For an agent's Run, whoever evaluates adds it."""
    deliverableSyntax: NotRequired[DeliverableSyntax]
    """Absent when the gate did not run."""
    labels: NotRequired[dict[str, str]]
    """The caller's own: at most 64, with names of up to 64 bytes and values of up to 256. None may be named `day` or `week`."""
    runId: str


RecordSchema = Literal[
    "deliverable-syntax-telemetry-v1",
]


Refusal = Literal[
    "unsupported_syntax_error",
    "ambiguous_diagnostic",
    "multiple_files",
    "file_unreadable",
    "path_outside_project",
]
"""Why there is no safe fix."""


RepairEngine = Literal[
    "host-safe-fixer@2",
]


RepairMode = Literal[
    "host_safe_fixer",
]


RepairOutcome = Literal[
    "not_applicable",
    "not_needed",
    "repaired",
    "exhausted",
    "unresolved",
]
"""What became of repair in one Run."""


RepairRule = Literal[
    "normalize_mismatched_string_quote",
    "normalize_html_attribute_quotes",
    "escape_quote_inside_string",
    "escape_raw_newline_in_string",
    "normalize_curly_string_quotes",
    "remove_stray_backslashes",
    "escape_backticks_inside_template",
    "escape_embedded_script_end_tag",
    "restore_script_end_tag",
    "insert_missing_closing_delimiter",
    "remove_extra_closing_delimiter",
    "replace_wrong_closing_delimiter",
    "decode_html_entity_operator",
    "normalize_unicode_lookalike",
    "remove_markdown_fence",
    "restore_script_type",
    "escape_quotes_in_handler",
    "remove_repeated_declaration",
    "insert_missing_key",
    "insert_missing_comma",
    "quote_css_value",
    "join_split_name",
    "replace_word_operator",
    "close_unterminated_string",
    "close_unterminated_template",
    "close_unterminated_block_comment",
]
"""The name of a repair rule. `pagegate rules` says what each repairs and refuses."""


class RepairState(TypedDict):
    """How much of the Host's patch budget is used."""
    attempt: int
    maxAttempts: int
    mode: RepairMode


RunStatus = Literal[
    "queued",
    "running",
    "succeeded",
    "failed",
    "canceled",
]


Severity = Literal[
    "error",
    "warning",
    "off",
]
"""What a finding does."""


class Timings(TypedDict):
    """Fractional milliseconds from a monotonic clock, absent where they do not apply."""
    checkerDurationMs: NotRequired[float]
    """The sum of all checks, with their reading and hashing."""
    repairDurationMs: NotRequired[float]
    """Accepted proposals plus the commit. It overlaps the proposal time: never add them."""
    repairToDeliveryDurationMs: NotRequired[float]
    """The same window under the name that Open Design's dashboards read. No proof of success."""
    repairToTerminalDurationMs: NotRequired[float]
    """From the start of the first failed check to the terminal, failures included."""
    repairWindowDurationMs: NotRequired[float]
    """From the start of the first failed check to the start of the passing one."""
    safeFixProposalDurationMs: NotRequired[float]
    """Evaluating proposals, refusals included."""


class Validation(TypedDict):
    """`deliverableSyntaxValidation`: the last check's result and how the gate got there. Decide on `outcome` or `finalization.action`, since `status` is `pass` for a repair that could not be written."""
    candidateHash: str
    """`sha256:` and the digest of `web-syntax@1`, and then for each file of `file`, its name, `bytes`, its length and its bytes, with a NUL after each. If a repair has passed its check, it is that of the repair."""
    checkedFiles: list[str]
    """Names from the project root, in path order."""
    checker: Checker
    diagnostics: list[Diagnostic]
    """Every error, those with a safe patch included, at its place in the file as it was read."""
    feedback: NotRequired[str]
    """The errors with lines of the page around them, as plain text to give a model."""
    level: NotRequired[Level]
    notInspected: NotRequired[list[NotInspected]]
    """Local scripts that the page loads and that could not be judged. They block nothing."""
    reason: NotRequired[CheckReason]
    status: CheckStatus
    warnings: NotRequired[list[Diagnostic]]
    """Likely faults that block nothing. Absent in results that 0.1.0 stored, as is `level`."""
    checkedAt: int
    """Milliseconds since the Unix epoch."""
    finalization: NotRequired[Finalization]
    """Absent when the page was only checked."""
    metrics: Metrics
    outcome: NotRequired[OutcomeName]
    """Absent in results that 0.1.0 stored."""
    repairState: NotRequired[RepairState]
    """Present once a patch is staged."""
    schema: ValidationSchema
    source: ValidationSource


ValidationSchema = Literal[
    "open-design.deliverable-syntax-tool/v1",
]


ValidationSource = Literal[
    "run_finalizer",
]


class Verdict(TypedDict):
    """A call's result, without the files."""
    diagnostics: list[Diagnostic]
    """The errors that block the page."""
    entry: str | None
    """The page's name among the files. Null if a reply has none."""
    feedback: str | None
    """Every error in its context, as text to give a model for a retry. Null if there is none."""
    ok: bool
    """Whether the page can be delivered."""
    outcome: OutcomeName
    patches: list[Patch]
    """What a fix changed or, if the outcome is `fixable`, would change."""
    record: Record
    """Holds no content. Keep it as a line of JSON for `pagegate report`."""
    validation: Validation
    """The whole summary, in the names of Open Design's gate."""
    warnings: list[Diagnostic]
    """Likely faults that block nothing."""
