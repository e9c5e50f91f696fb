"""Checks an AI-written HTML page, repairs what has exactly one right repair, and blocks the rest.

>>> import pagegate
>>> pagegate.fix("<script>const state = 'ready\\";</script>").page
"<script>const state = 'ready';</script>"
"""

from ._calls import Item, check, check_many, fix, fix_many
from ._native import __version__
from ._options import BrowserOptions, Options
from ._result import Result
from .types import Diagnostic, Patch, Record, Validation

__all__ = [
    "BrowserOptions",
    "Diagnostic",
    "Item",
    "Options",
    "Patch",
    "Record",
    "Result",
    "Validation",
    "__version__",
    "check",
    "check_many",
    "fix",
    "fix_many",
]
