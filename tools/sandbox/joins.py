"""Inside a worker: notices pandas joins whose key repeats on both sides."""

import contextlib
import functools
from collections.abc import Callable
from typing import Any

import pandas as pd


def watch() -> list[tuple[int, int, int]]:
    """From now on the list gets the left, right and joined row counts of each such join."""
    found: list[tuple[int, int, int]] = []
    for owner, name in ((pd, "merge"), (pd.DataFrame, "merge"), (pd.DataFrame, "join")):
        setattr(owner, name, _watch_join(getattr(owner, name), found))
    return found


def _watch_join(join: Callable[..., Any], found: list[tuple[int, int, int]]) -> Callable[..., Any]:
    @functools.wraps(join)
    def join_and_record(*arguments: Any, **options: Any) -> Any:
        # Code that names the kind of join it expects has thought about this already.
        if "validate" in options or options.get("how") == "cross":
            return join(*arguments, **options)
        for expected in ("many_to_one", "one_to_many"):
            with contextlib.suppress(ValueError):
                return join(*arguments, **options, validate=expected)
        joined = join(*arguments, **options)
        named = [options[side] for side in ("left", "right", "other") if side in options]
        left, right = [*arguments, *named][:2]
        found.append((len(left), len(right), len(joined)))
        return joined

    return join_and_record
