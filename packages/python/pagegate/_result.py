from __future__ import annotations

from dataclasses import dataclass, fields
from html import escape
from typing import Any, AnyStr, Generic

from .types import Diagnostic, OutcomeName, Patch, Record, Validation

_MOST_SHOWN = 10


@dataclass(frozen=True, repr=False)
class Result(Generic[AnyStr]):
    """What the gate found and did. It is true if the page can be delivered."""

    ok: bool
    """Whether the page can be delivered."""
    outcome: OutcomeName
    page: AnyStr | None
    """The page, repaired if it was. `None` if a reply has none."""
    entry: str | None
    """The page's name among the files."""
    files: dict[str, AnyStr]
    """Every file, the page included, each repaired if it was."""
    patches: list[Patch]
    """What a fix changed or, if the outcome is `fixable`, would change."""
    diagnostics: list[Diagnostic]
    """The errors that block the page."""
    warnings: list[Diagnostic]
    """Likely faults that block nothing."""
    feedback: str | None
    """Every error in its context, as text to give a model for a retry."""
    validation: Validation
    """The whole summary, in the names of Open Design's gate."""
    record: Record
    """Holds no content. Keep it as a line of JSON for `pagegate report`."""

    def __bool__(self) -> bool:
        return self.ok

    def to_dict(self) -> dict[str, Any]:
        """The result as JavaScript and HTTP give it."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __repr__(self) -> str:
        lines = "".join(f"\n  {kind} {place}: {text}" for kind, place, text in self._findings())
        return f"<pagegate.Result {self.outcome}{lines}>"

    def _repr_html_(self) -> str:
        cell = '<td style="text-align:left">{}</td>'
        rows = ("".join(cell.format(escape(it)) for it in row) for row in self._findings())
        table = "".join(f"<tr>{row}</tr>" for row in rows)
        title = f"<p>pagegate: <strong>{self.outcome}</strong></p>"
        # A notebook would otherwise typeset what stands between two `$` in a message.
        return title + (table and f'<table class="tex2jax_ignore mathjax_ignore">{table}</table>')

    def _findings(self) -> list[tuple[str, str, str]]:
        """Never the page itself, which is long and is not to be run."""
        rows: list[tuple[str, Diagnostic | Patch, str]] = [
            *(("error", it, it["message"]) for it in self.diagnostics),
            *(("patch", it, it["rule"]) for it in self.patches),
            *(("warning", it, it["message"]) for it in self.warnings),
        ]
        shown = [
            (kind, _printable(f"{it['file']}:{it['line']}:{it['column']}"), _printable(text))
            for kind, it, text in rows[:_MOST_SHOWN]
        ]
        hidden = len(rows) - len(shown)
        return shown + [("and", f"{hidden} more", "not shown")] * (hidden > 0)


def _printable(text: str) -> str:
    return "".join(it if it.isprintable() else ascii(it)[1:-1] for it in text)
