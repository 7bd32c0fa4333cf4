"""Keeps an unwanted object for a while before it is pruned.

The start of the delay is an annotation on the object, so that a restart does not reset it.
"""

from __future__ import annotations

import time
from collections.abc import Callable

from ..errors import Problem, ReconcileError, Retry
from ..objects import Obj, Ref, annotation, format_time, is_deleting, parse_time, uid_of
from ..stage import Stage
from . import changes, keeping


def hold(
    objects: list[Obj], stage: Stage, stamp: str, delay_of: Callable[[Obj], float | None]
) -> tuple[list[str], list[Problem]]:
    """Spares each object whose delay has not ended, and starts that delay if need be. `stamp` names the annotation.

    Returns a note for each of them, and the problems of those that are spared because their delay is not known.
    """
    run, now = stage.run, time.time()
    notes, problems = [], []
    for obj in objects:
        try:
            if is_deleting(obj) or keeping.is_marked(obj) or (delay := delay_of(obj)) is None:
                continue
            since = _start_of(obj, stamp)
            if since is None:
                since = int(now)
                # Pruning deletes only the version that it was given.
                obj["metadata"] = _annotate(obj, stamp, format_time(since), stage)["metadata"]
            if since + delay <= now:
                continue
            run.recheck_by(since + delay)
            notes.append(f"{Ref.of(obj)} is kept until {format_time(since + delay)}")
        except ReconcileError as error:
            problems.append(error.problem)
        run.spared.append(uid_of(obj))
    return notes, problems


def cancel(stage: Stage, stamp: str) -> None:
    """Ends the delay of each output that is wanted again."""
    for output in stage.run.outputs:
        if output.applied and (live := stage.run.live(output)) and annotation(live, stamp) is not None:
            changes.mark_applied(output, _annotate(live, stamp, None, stage), stage)


def unreadable(obj: Obj, key: str, detail: str) -> Retry:
    message = f"{Ref.of(obj)} is kept until its annotation {key} is corrected or removed: {detail}"
    return Retry("InvalidDelay", message, slow=True)


def _start_of(obj: Obj, stamp: str) -> float | None:
    text = annotation(obj, stamp)
    try:
        return None if text is None else parse_time(text)
    except ValueError:
        raise unreadable(obj, stamp, f"{text!r} is not a time such as 2030-01-31T12:00:00Z") from None


def _annotate(obj: Obj, stamp: str, value: str | None, stage: Stage) -> Obj:
    stage.changed = True
    stage.add_diff(str(Ref.of(obj)), {stamp: annotation(obj, stamp)}, {stamp: value})
    if stage.check_mode:
        return obj
    stamped = stage.cluster.patch_metadata(obj, {"annotations": {stamp: value}})
    stage.reader.remember(Ref.of(obj), stamped)
    return stamped
