"""Exact answers about a state, each with the events that explain it."""

from typing import NamedTuple

from tom_tasks.errors import InputError
from tom_tasks.minds.facts import Chain, Value, Withdrawn, assignments, joined, key_and_value
from tom_tasks.minds.formulas import BLANK, Formula, Term, negated, parts, term, written
from tom_tasks.minds.state import State

UNKNOWN, NOTHING = "unknown", "nothing"


class Reason(NamedTuple):
    time: int  # the event's number, from 1; the start is 0
    role: str  # "source" of the answer, or "missed" in the view that was asked about


class Finding(NamedTuple):
    """`answer` is "yes", "no", a name, formulas parted by "; ", UNKNOWN or NOTHING."""

    answer: str
    reasons: tuple[Reason, ...] = ()


def answer(state: State, question: Formula, chain: Chain = ()) -> Finding:
    """A formula asks whether it holds; with a blank as its last argument, for what it does."""
    match question:
        case Term("before", (number, asked)):
            return answer(state.imagine(before=_event_number(state, number)), asked, chain)
        case Term("first", (asked,)):
            return _first(state, asked, chain)
        case Term("look", (str(agent), str(thing))):
            return _value(state, joined(chain, (agent,)), term("at", thing))
        case Term("faux_pas", (number,)):
            return _faux_pas(state, _event_number(state, number))
        case Term("believe", (str(agent), asked)) if _is_open(asked):
            return answer(state, asked, joined(chain, (agent,)))
        case Term("know", (str(agent), asked)) if _is_open(asked):
            own, true = answer(state, asked, joined(chain, (agent,))), answer(state, asked, chain)
            knows = own.answer == true.answer != UNKNOWN
            return Finding("yes" if knows else "no", own.reasons or true.reasons)
        case Term("feel", (str(agent), "?")):
            return _feeling(state, chain, agent)
        case Term("want" | "intend" | "trust" as name, (str(agent), "?")):
            return _listed(state, chain, _attitudes(state, chain, name, agent))
        case Term("want" | "intend" as name, (str(agent), Term(_, (*_, "?")) as content)):
            return _latest(state, chain, _attitudes(state, chain, name, agent), content)
        case Term("at" | "state", (*_, "?")):
            return _value(state, chain, key_and_value(question)[0])
    if _is_open(question):
        hint = "put one ? last, in at, state, want, intend, feel or trust"
        raise InputError(f"{question} cannot be answered", hint)
    truth = state.truth(question, chain)
    reasons = [
        r for inside, key, _ in assignments(question, chain) for r in _why(state, inside, key)
    ]
    return Finding({True: "yes", False: "no", None: UNKNOWN}[truth], tuple(sorted(set(reasons))))


def _is_open(question: Formula) -> bool:
    return any(p == BLANK or (isinstance(p, Term) and p.name == "look") for p in parts(question))


def _event_number(state: State, number: Formula) -> int:
    if not (isinstance(number, str) and number.isdecimal() and 0 < int(number) <= len(state.log)):
        raise InputError(f"there is no event {number}", f"use 1 to {len(state.log)}")
    return int(number)


def _value(state: State, chain: Chain, key: Formula) -> Finding:
    value = state.value(chain, key)
    return Finding(UNKNOWN if value is None else str(value), _why(state, chain, key))


def _why(state: State, chain: Chain, key: Formula) -> tuple[Reason, ...]:
    """Where a view's value came from, and each real change since that it missed."""
    source = next(state.changes(chain, key), None)
    missed: list[Reason] = []
    later: tuple[int, Value] | None = None
    for time, _, value, _ in state.changes((), key) if chain else ():
        if isinstance(value, Withdrawn):
            continue
        if later and later[1] != value:
            missed.append(Reason(later[0], "missed"))
        later = None if source and time <= source.time else (time, value)
        if not later:
            break
    missed += [Reason(later[0], "missed")] if later else []
    return (*([Reason(source.time, "source")] if source else []), *reversed(missed))


def _first(state: State, asked: Formula, chain: Chain) -> Finding:
    for inside, key, _ in assignments(asked, chain):
        times = [change.time for change in state.changes(inside, key)]
        if times:
            return answer(state.imagine(before=times[-1] + 1), asked, chain)
    return answer(state, asked, chain)


def _attitudes(state: State, chain: Chain, name: str, agent: str) -> list[Term]:
    return [
        key for key in state.known_keys(name) if key.args[0] == agent and state.value(chain, key)
    ]


def _listed(state: State, chain: Chain, attitudes: list[Term]) -> Finding:
    reasons = {reason for key in attitudes for reason in _why(state, chain, key)}
    listed = "; ".join(dict.fromkeys(written(key.args[1]) for key in attitudes))
    return Finding(listed or NOTHING, tuple(sorted(reasons)))


def _latest(state: State, chain: Chain, attitudes: list[Term], content: Term) -> Finding:
    """A new plan for a thing replaces the old."""
    fitting = [
        (next(state.changes(chain, key)).time, str(held.args[-1]))
        for key in attitudes
        if isinstance(held := key.args[1], Term)
        and (held.name, held.args[:-1]) == (content.name, content.args[:-1])
    ]
    time, value = max(fitting, default=(0, UNKNOWN))
    return Finding(value, (Reason(time, "source"),) if fitting else ())


def _feeling(state: State, chain: Chain, agent: str) -> Finding:
    """What the agent is said to feel; or else how its wants fare, as it believes things are."""
    if felt := _attitudes(state, chain, "feel", agent):
        return _listed(state, chain, felt)
    wants = [key.args[1] for key in _attitudes(state, chain, "want", agent)]
    findings = [answer(state, wanted, joined(chain, (agent,))) for wanted in wants]
    outcomes = {finding.answer for finding in findings}
    moods = (("no", "sad"), (UNKNOWN, "unsure"), ("yes", "happy"))
    mood = next((mood for outcome, mood in moods if outcome in outcomes), NOTHING)
    return Finding(mood, tuple(sorted({r for finding in findings for r in finding.reasons})))


def _faux_pas(state: State, number: int) -> Finding:
    """A remark that gives away a secret or hurts a hearer, from one who did not know it would."""
    remark, then = state.log[number - 1], state.imagine(before=number)
    if remark.name not in ("tell", "announce", "lie", "inform"):
        raise InputError(f"event {number}, {remark}, is not a remark")
    speaker, claim = str(remark.args[0]), remark.args[-1]
    after = state.imagine(before=number + 1)
    for hearer in state.agents:
        heard = term("believe", hearer, claim)
        if hearer == speaker or then.holds(heard) or not after.holds(heard):
            continue
        kept = (term("know", hearer, claim), heard)
        secrets = [term("want", agent, negated(fact)) for agent in state.agents for fact in kept]
        for wish in (*secrets, term("want", hearer, negated(claim))):
            if then.holds(wish):
                is_unwitting = not then.holds(term("believe", speaker, wish))
                reasons = (*_why(then, (speaker,), wish), Reason(number, "source"))
                return Finding("yes" if is_unwitting else "no", reasons)
    return Finding("no", (Reason(number, "source"),))
