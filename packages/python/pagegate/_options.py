from typing import TypedDict

from . import types


class BrowserOptions(TypedDict, total=False):
    """How a page is loaded at the level `browser`. The keys are those of `[browser]` in the config."""

    program: str
    no_sandbox: bool
    cdns: list[str]
    mirror: str
    settle: str | int
    timeout: str | int
    memory_mb: int


class Options(types.Options, total=False):
    """The settings of one call, and what its record says of it."""

    browser: BrowserOptions | None
