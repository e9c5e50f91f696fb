from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, AnyStr, overload

from . import _native
from ._options import Options
from ._result import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

Item = str | bytes | Mapping[str, Any]
"""A page, or the keyword arguments of one call, such as `{"reply": text, "case_id": "7"}`."""

# Enough that one slow page leaves no core idle for long.
_AHEAD_FOR_EACH_THREAD = 8


@overload
def fix(html: AnyStr, **options: Unpack[Options]) -> Result[AnyStr]: ...
@overload
def fix(
    *, files: Mapping[str, str | bytes], entry: str | None = None, **options: Unpack[Options]
) -> Result[Any]: ...
@overload
def fix(*, reply: str | bytes, **options: Unpack[Options]) -> Result[str]: ...
def fix(html: object = None, **options: object) -> Result[Any]:
    """Repairs a page if it has exactly one right repair, and says whether it can be delivered.

    Give one of `html`, `files` (with `entry`, unless it is index.html) and `reply`. A broken page
    is a result. Only a wrong argument raises, a `TypeError` or a `ValueError`.
    """
    return Result(**_native.answer(True, {"html": html, **options}))


@overload
def check(html: AnyStr, **options: Unpack[Options]) -> Result[AnyStr]: ...
@overload
def check(
    *, files: Mapping[str, str | bytes], entry: str | None = None, **options: Unpack[Options]
) -> Result[Any]: ...
@overload
def check(*, reply: str | bytes, **options: Unpack[Options]) -> Result[str]: ...
def check(html: object = None, **options: object) -> Result[Any]:
    """Like `fix`, but repairs nothing.

    A page that `fix` would repair has the outcome `fixable`, and is not `ok`.
    """
    return Result(**_native.answer(False, {"html": html, **options}))


def fix_many(items: Iterable[Item], **options: Unpack[Options]) -> Iterator[Result[Any]]:
    """`fix` for each item: lazily, in order, and on all cores. An item's own options win."""
    return _many(True, items, options)


def check_many(items: Iterable[Item], **options: Unpack[Options]) -> Iterator[Result[Any]]:
    """`check` for each item: lazily, in order, and on all cores. An item's own options win."""
    return _many(False, items, options)


def _many(fixes: bool, items: Iterable[Item], options: Options) -> Iterator[Result[Any]]:
    if isinstance(items, (str, bytes, Mapping)) or not isinstance(items, Iterable):
        raise TypeError(f"items: expected an iterable of pages, not {type(items).__name__}")
    # A wrong option shows here, and not at the first result.
    _native.answer(fixes, {"html": "", **options})
    browser = _native.Browser()

    def one(index: int, item: Item) -> Result[Any]:
        try:
            own: Mapping[str, Any] = item if isinstance(item, Mapping) else {"html": item}
            arguments = {**options, **own}
            if isinstance(own.get("labels"), Mapping):
                arguments["labels"] = {**(options.get("labels") or {}), **own["labels"]}
            return Result(**_native.answer(fixes, arguments, browser))
        except (TypeError, ValueError) as error:
            raise type(error)(f"items[{index}]: {error}") from None

    threads = browser.lanes() if options.get("level") == "browser" else _native.cores()
    return _in_order(one, items, threads, browser.close)


def _in_order(
    work: Callable[[int, Item], Result[Any]],
    items: Iterable[Item],
    threads: int,
    close: Callable[[], None],
) -> Iterator[Result[Any]]:
    pool = ThreadPoolExecutor(threads, thread_name_prefix="pagegate")
    pending: deque[Future[Result[Any]]] = deque()
    latest = 0

    def take() -> Result[Any]:
        # Threads end in any order, and a report tells a retry from a first attempt by its time.
        nonlocal latest
        result = pending.popleft().result()
        latest = result.record["at"] = max(latest, result.record["at"])
        return result

    try:
        for index, item in enumerate(items):
            pending.append(pool.submit(work, index, item))
            while pending and (
                pending[0].done() or len(pending) > threads * _AHEAD_FOR_EACH_THREAD
            ):
                yield take()
        while pending:
            yield take()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        close()
