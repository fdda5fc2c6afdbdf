"""Departures that a story implies, where the going is not told, or not understood."""

from collections.abc import Sequence

from tom_tasks.stories.beats import Attention, Beat, Busy, Change, Cue, Go, Say
from tom_tasks.stories.plot import Line
from tom_tasks.stories.staging import is_formulaic, shows_on_entering


def infer_departures(lines: Sequence[Line]) -> None:
    """In place. No `Busy` is left."""
    _send_off_the_busy(lines)
    _send_off_those_who_return(lines)


def _send_off_the_busy(lines: Sequence[Line]) -> None:
    """What a story says that someone does between two moves is, as a rule, why they miss one."""
    told = [beat for line in lines for beat in line.beats]
    is_told_in_full = is_formulaic(told) and shows_on_entering(told)
    moves = [
        i for i, beat in enumerate(told) if isinstance(beat, Change) and not beat.is_incidental
    ]
    start = 0
    for line in lines:
        watchers = [n for b in line.beats if isinstance(b, Cue) and b.kind == "saw" for n in b.who]
        for index, beat in enumerate(line.beats):
            if isinstance(beat, Busy):
                gone = [n for n in beat.who if _misses_next_move(n, told, moves, start + index)]
                gone = [name for name in gone if name not in watchers and not is_told_in_full]
                line.beats[index] = Go(gone, "leave") if gone else beat
        start += len(line.beats)
        line.beats[:] = [beat for beat in line.beats if not isinstance(beat, Busy)]


def _misses_next_move(name: str, told: Sequence[Beat], moves: Sequence[int], now: int) -> bool:
    last = next((index for index in reversed(moves) if index < now), None)
    coming = next((index for index in moves if index > now), None)
    if last is None or coming is None:
        return False
    move = told[coming]
    is_accounted_for = any(
        isinstance(beat, Go | Attention) and name in beat.who for beat in told[last:coming]
    )
    is_there = any(name in _shown_to_be_there(beat) for beat in told[now : coming + 1])
    later = [beat.kind for beat in told[coming:] if isinstance(beat, Go) and name in beat.who]
    is_there = is_there or later[:1] == ["leave"]
    return isinstance(move, Change) and bool(move.actors) and not (is_accounted_for or is_there)


def _send_off_those_who_return(lines: Sequence[Line]) -> None:
    """At the last unread sentence about them, or else after their last deed."""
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
