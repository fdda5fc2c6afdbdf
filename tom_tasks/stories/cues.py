"""Joining each cue, such as "Bo saw it all", to the change or remark that it is about."""

from collections.abc import Sequence

from tom_tasks.stories.beats import Aside, Attention, Beat, Change, Credit, Cue, Go, Learn, Say
from tom_tasks.stories.plot import Line


def resolve_cues(lines: Sequence[Line]) -> None:
    """In place. A cue stays in its line only as a mark that the sentence was read."""
    told: list[Beat] = []
    for line in lines:
        _drop_repeats(line, told)
        start = len(told)
        told += [beat for beat in line.beats if not isinstance(beat, Cue)]
        # Whether a watcher is unknown can be settled only once it is known to have watched.
        cues = [beat for beat in line.beats if isinstance(beat, Cue)]
        for cue in sorted(cues, key=lambda cue: cue.kind not in ("saw", "spied", "overheard")):
            _resolve(cue, line, told, start)
        for beat in told[start:]:
            if isinstance(beat, Change) and beat.actors and not cues and "secret" in line.text:
                beat.is_alone = True


def _drop_repeats(line: Line, told: list[Beat]) -> None:
    """ "Bo saw her put it in the box" tells again of what was told, and adds a witness."""
    latest = next((beat for beat in reversed(told) if isinstance(beat, Change)), None)
    has_cue = any(isinstance(beat, Cue) for beat in line.beats)
    is_second_deed = sum(isinstance(beat, Change) for beat in line.beats) > 1
    for index, beat in enumerate(list(line.beats)):
        if isinstance(beat, Change) and latest and beat.fact == latest.fact:
            if beat.is_retold or (has_cue and not is_second_deed):
                line.beats[index] = Aside()
        elif isinstance(beat, Learn) and not any(
            isinstance(other, Change) and other.fact == beat.fact for other in told
        ):
            line.beats[index] = Change(beat.fact, is_alone=beat.is_hearsay, seen_by=list(beat.who))


def _resolve(cue: Cue, line: Line, told: list[Beat], start: int) -> None:
    changes = [beat for beat in told if isinstance(beat, Change) and not beat.is_incidental]
    own = [c for c in changes if cue.who != c.actors and any(c is beat for beat in told[start:])]
    change = own[0] if own else next((c for c in reversed(changes) if cue.who != c.actors), None)
    news = [b for b in told if isinstance(b, Say | Credit) or any(b is c for c in changes[-1:])]
    remark = news[-1] if news and isinstance(news[-1], Say) else None
    if cue.kind == "unheard" and not remark:
        remark = next((beat for beat in reversed(news[-2:]) if isinstance(beat, Say)), None)
    if cue.kind in ("saw", "spied"):
        is_here = any(remark is beat for beat in told[start:])
        if remark and is_here and not own and cue.who != [remark.speaker]:
            remark.hearers += [name for name in cue.who if name != remark.speaker]
        else:
            _witness(cue, line, told, change, is_own=bool(own))
    elif cue.kind == "greets":
        for latest in changes[-1:]:
            latest.is_watch_known = True
    elif cue.kind == "alone":
        lapses = [b for b in told[start:] if isinstance(b, Attention) and b.kind == "lapse"]
        if lapses and change:
            change.is_lapse_hidden = bool(change.missed_by)
        for lapse in lapses:
            lapse.kind = "hidden lapse"
        if not lapses and changes:
            latest = changes[-1]
            _conceal_watchers(latest) if latest.spied_by or line.is_covert else None
            latest.is_alone = latest.is_alone or bool(own) or not latest.seen_by
    elif (
        remark
        and cue.kind == "missed"
        and remark.is_private
        and set(cue.who) <= set(remark.hearers)
    ):
        remark.unheard_by += cue.who  # a message that was never seen
    elif not remark and cue.kind in ("believes", "overheard") and change and " same" in line.text:
        line.beats.append(Learn(cue.who, change.fact, is_hearsay=True))
    elif remark and cue.kind != "missed":
        _hear(cue, remark)
    elif news:
        _overlook(cue, news[-1], changes)


def _witness(cue: Cue, line: Line, told: list[Beat], change: Change | None, is_own: bool) -> None:
    position = next((i for i, beat in enumerate(told) if beat is change), -1)
    since = told[position + 1 :]
    is_covert = cue.kind == "spied" or line.is_covert
    for name in cue.who:
        was_away = _was_away(name, told[:position])
        has_left = not was_away and any(
            isinstance(b, Go) and name in b.who and b.kind != "return" for b in since
        )
        has_left = has_left or any(isinstance(b, Change) and name in b.actors for b in since)
        if change is None or (not is_own and (has_left or name in change.actors + change.seen_by)):
            line.beats.extend([Attention([name], "spy")] if line.is_covert else [])
        elif name not in change.actors:
            watchers = change.spied_by if is_covert else change.seen_by
            watchers += [name] if name not in change.spied_by + change.seen_by else []


def _was_away(name: str, told: list[Beat]) -> bool:
    is_away = has_begun = False
    for beat in told:
        has_begun = has_begun or isinstance(beat, Change)
        if isinstance(beat, Go) and name in beat.who:
            is_in_another_room = has_begun and beat.kind == "be"
            is_away = beat.kind in ("leave", "be elsewhere", "absent") or is_in_another_room
    return is_away


def _hear(cue: Cue, remark: Say) -> None:
    others = [name for name in cue.who if name != remark.speaker]
    if cue.kind == "unaware":
        remark.is_private = remark.is_private or not set(others) <= set(remark.hearers)
        return
    if cue.kind == "unheard" and remark.hearers and not set(others) & set(remark.hearers):
        remark.is_private = True
        return
    listed = {
        "unheard": remark.unheard_by,
        "overheard": remark.overheard_by,
        "doubts": remark.doubted_by,
        "believes": remark.believed_by,
    }
    listed[cue.kind] += others


def _overlook(cue: Cue, latest: Beat, changes: list[Change]) -> None:
    if isinstance(latest, Credit) and set(cue.who) & set(latest.others) and cue.kind == "unaware":
        latest.is_mutual = False
    elif changes and cue.kind in ("missed", "unaware", "unheard"):
        change = changes[-1]
        if set(cue.who) & set(change.actors):
            _conceal_watchers(change)
        else:
            watchers = change.seen_by + change.spied_by
            change.missed_by += [name for name in cue.who if name not in watchers]


def _conceal_watchers(change: Change) -> None:
    change.spied_by += change.seen_by[-1:] if not change.spied_by else []
    change.seen_by = [name for name in change.seen_by if name not in change.spied_by]
    change.is_lapse_hidden = bool(change.missed_by) and not change.spied_by
