"""Whoever comes back must have gone, even where the going was not told, or not understood."""

from collections.abc import Sequence

from tom_tasks.stories.beats import Beat, Change, Go, Say
from tom_tasks.stories.plot import Line


def infer_departures(lines: Sequence[Line]) -> None:
    """In place: at the last unread sentence about them, or else after their last deed."""
    last_there: dict[str, int] = {}
    for index, line in enumerate(lines):
        for beat in list(line.beats):
            is_back = isinstance(beat, Go) and beat.kind == "return" and not beat.may_leave
            for name in beat.who if isinstance(beat, Go) and is_back else ():
                if (since := last_there.get(name, index)) < index:
                    between = lines[since:index]
                    unread = [old for old in between if not old.beats and name in old.subjects]
                    (unread or between[:1])[-1].beats.append(Go([name], "leave"))
            if isinstance(beat, Go):
                for name in beat.who:
                    last_there.pop(name, None)
            last_there |= dict.fromkeys(_shown_to_be_there(beat), index)


def _shown_to_be_there(beat: Beat) -> list[str]:
    if isinstance(beat, Change):
        return beat.actors + beat.seen_by
    return [beat.speaker] if isinstance(beat, Say) and not beat.is_private else []
