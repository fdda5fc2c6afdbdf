"""What a sentence of description says is in, or on, what."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tom_tasks.household.modifiers import plain_clauses
from tom_tasks.household.phrases import (
    COPULAS,
    HOLDS,
    INSIDE,
    LIES,
    ON_TOP,
    Chunk,
    Phrase,
    chunks,
    forms_of,
)

_ENCLOSES = forms_of("contain house store stock fill pack")
_BEARS = forms_of("adorn display decorate support") | {"laden"}
_CLAUSE_BREAKS = {"while", "whereas", "but", ";", "except"}


class Relation(NamedTuple):
    holders: list[Phrase]
    contents: list[Phrase]  # none, if the holders are said to be empty
    is_enclosed: bool | None = None


@dataclass
class _Group:
    """A list of phrases, with the words before it and the separators in it."""

    before: list[str]
    phrases: list[Phrase] = field(default_factory=list)
    joints: list[list[str]] = field(default_factory=list)


def relations(sentence: str, previous: list[Phrase]) -> list[Relation]:
    """`previous` is what "it" would refer to at the sentence's start."""
    clauses = plain_clauses(sentence)
    return [relation for clause in clauses for relation in _relations(clause, previous)]


def _relations(clause: str, previous: list[Phrase]) -> list[Relation]:
    groups = _groups(chunks(clause))
    if len(groups) == 2 and not groups[0].before and not groups[1].before:
        return []  # no word of it relates one thing to another
    found: list[Relation] = []
    holders: list[Phrase] = []
    enclosed: bool | None = None
    taken = False  # whether this group was already used, as the holder of the one before
    for index, group in enumerate(groups[:-1]):
        following, after = groups[index + 1], _own_clause(groups[index + 1].before)
        last = groups[index - 1].phrases if index else previous
        referent = last if last and last[0].is_definite else last[-1:]
        before = set(_own_clause(group.before[::-1]))
        if "not" in before or "not" in after or group.phrases[0].determiner == "no":
            found.append(Relation(holders if "not" in before or holders else group.phrases, []))
            taken = False
            continue
        where = _location(after)
        if taken:
            taken = False
        elif where and "it" not in after and "which" not in after and _leads_to(following, where):
            found.append(Relation(following.phrases, group.phrases, where in INSIDE))
            holders, taken = [], True
            continue
        elif (
            _BEARS & set(after)
            and not group.phrases[0].is_definite
            and "with" not in after
            and following.phrases
            and following.phrases[0].is_definite
        ):
            found.append(Relation(following.phrases, group.phrases, False))
            taken = True
            continue
        elif _is_holder(group, before, after):
            holders, enclosed = (
                group.phrases,
                _enclosure(before, default=None) if not before & HOLDS else None,
            )
        else:
            refers_back = before & {"which", "it", "that", "containing"} or not holders
            is_modifier = index and not last[0].is_definite and before & (HOLDS | {"with"})
            owners = referent if refers_back or is_modifier else holders
            is_enclosed = _enclosure({*before, where}, enclosed if owners is holders else None)
            if "respectively" in after and len(owners) == len(group.phrases):
                pairs = zip(owners, group.phrases, strict=True)
                found += [Relation([owner], [thing], is_enclosed) for owner, thing in pairs]
            elif owners:
                found.append(Relation(owners, group.phrases, is_enclosed))
        if {"empty", "nothing", "bare"} & set(after) or group.before[-2:] in (
            ["as", "is"],
            ["as", "are"],
        ):
            found.append(
                Relation(group.phrases if group.phrases[0].is_definite else group.phrases[-1:], [])
            )
    if len(groups) == 1 and previous and "empty" in groups[0].before:
        found.append(Relation(previous, []))
    return [relation for relation in found if relation.holders]


def _is_holder(group: _Group, before: set[str], after: list[str]) -> bool:
    if before & (INSIDE | ON_TOP) and not before & (
        COPULAS | LIES | {"which", "it", "find", "there"}
    ):
        return True
    is_object = before & HOLDS and "being" not in after
    is_subject = not before - {",", "and"} and set(after) & HOLDS
    return bool((group.phrases[0].is_definite and not is_object) or is_subject)


def _enclosure(words: set[str], default: bool | None) -> bool | None:
    if words & (ON_TOP | _BEARS):
        return False
    return True if words & (INSIDE | _ENCLOSES) else default


def _own_clause(words: list[str]) -> list[str]:
    return words[: next((i for i, word in enumerate(words) if word in _CLAUSE_BREAKS), len(words))]


def _location(after: list[str]) -> str:
    """The preposition in "... is placed on", unless a new clause has begun before it."""
    for word in after:
        if word in INSIDE | ON_TOP:
            return word
        if word in (",", "and", "with"):
            break
    return ""


def _leads_to(group: _Group, preposition: str) -> bool:
    return bool(group.phrases) and group.before[-1] == preposition


def _groups(found: list[Chunk]) -> list[_Group]:
    """The last group is empty, and holds the words at the end."""
    groups: list[_Group] = []
    between: list[str] = []
    for chunk in _without_unknown_verbs(found):
        if isinstance(chunk, str):
            between.append(chunk)
            continue
        goes_on = groups and between and set(between) <= {",", "and"}
        is_fronted = groups and between == [","] and set(groups[-1].before) & (INSIDE | ON_TOP)
        if goes_on and not is_fronted and chunk == Phrase(chunk.noun):  # "the sink and stove"
            chunk = chunk._replace(determiner=groups[-1].phrases[0].determiner)
        if goes_on and (chunk.is_definite == groups[-1].phrases[0].is_definite):
            groups[-1].joints.append(between)
        else:
            groups.append(_Group(between))
        groups[-1].phrases.append(chunk)
        between = []
    groups.append(_Group(between))
    for index in reversed(range(len(groups) - 1)):
        groups[index : index + 1] = _split(groups[index], groups[index + 1].before)
    return groups


def _without_unknown_verbs(found: list[Chunk]) -> Iterator[Chunk]:
    """A bare word is a verb after a phrase ("conceals"), or a participle after "is" ("fitted")."""
    for before, chunk, after in zip(["", *found], found, [*found[1:], ""], strict=False):
        is_bare = isinstance(chunk, Phrase) and chunk == Phrase(chunk.noun)
        if is_bare and isinstance(before, Phrase):
            yield "has" if isinstance(after, Phrase) or after == "with" else "is"
        elif (
            is_bare
            and before in COPULAS
            and re.search(r"(ed|ing)$", str(getattr(chunk, "noun", "")))
        ):
            yield "has" if after == "with" else "is"
        else:
            yield chunk


def _split(group: _Group, after: list[str]) -> list[_Group]:
    """In "holds a pear, and a key is on the desk", the list runs over the end of a clause."""
    ends_one = set(_own_clause(group.before[::-1])) & (
        HOLDS | COPULAS | INSIDE | ON_TOP | {"find", "there"}
    )
    has_verb = after[:1] and after[0] in COPULAS | LIES | HOLDS - {
        "filled",
        "containing",
        "holding",
    }
    is_gapped = group.phrases[0].is_definite and not after
    is_passive = after[:1] and after[0].endswith(("ed", "ing")) and "with" in group.before
    if (
        not (ends_one and (has_verb or is_gapped) and group.joints)
        or is_passive
        or "which" in group.before[-1:]
    ):
        return [group]
    first_and = next((i for i, joint in enumerate(group.joints) if "and" in joint), 0)
    cut = min(first_and + 1, len(group.joints) - 1) if group.joints[0] != [",", "and"] else 0
    return [
        _Group(group.before, group.phrases[: cut + 1], group.joints[:cut]),
        _Group([";"], group.phrases[cut + 1 :], group.joints[cut + 1 :]),
    ]
