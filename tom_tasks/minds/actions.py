"""Mental actions and behaviours as clauses, read from a file that users can extend."""

import functools
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field, model_validator

from tom_tasks.errors import InputError, suggest
from tom_tasks.files import Record, read_records
from tom_tasks.files.record import Schema, Text
from tom_tasks.language.rendering import clause, event_clause, noun, wish
from tom_tasks.minds.events import EVENTS, ImpossibleError, apply, obstacle, take_effect
from tom_tasks.minds.formulas import Formula, Term, parse, parts, written
from tom_tasks.minds.state import State

_VARIABLE = re.compile(r"[A-Z]\d?")
_SLOT = re.compile(r"\{(to )?([^}]*)\}")
_KINDS = {"ABC": "agent", "FGH": "fact", "E": "deed", "X": "thing", "PQ": "place", "RS": "room"}
_LISTS = ("needs", "effects", "steps", "lasts", "hopes")


class Action(NamedTuple):
    head: Term
    says: str | None
    is_chosen: bool
    needs: tuple[Formula, ...]
    effects: tuple[Formula, ...]
    steps: tuple[Formula, ...]
    lasts: tuple[Formula, ...]
    hopes: tuple[Formula, ...]

    def bound(self, deed: Term) -> "Action":
        """With the deed's arguments in place of the variables."""
        kinds = [kind_of(variable) for variable in self.head.args]
        if len(deed.args) != len(kinds) or any(
            isinstance(arg, Term) and kind not in ("fact", "deed")
            for arg, kind in zip(deed.args, kinds, strict=True)
        ):
            hint = f"write it as {self.head.name}({', '.join(kinds)})"
            raise InputError(f"{deed} has the wrong arguments", hint)
        values = dict(zip(self.head.args, deed.args, strict=True))
        lists = (tuple(filled(f, values) for f in getattr(self, name)) for name in _LISTS)
        return Action(deed, self.says, self.is_chosen, *lists)


Library = Mapping[str, Action]


class _Entry(Schema):
    action: Text
    says: Text | None = None
    chosen: bool = False
    needs: tuple[Text, ...] = ()
    effects: tuple[Text, ...] = ()
    steps: tuple[Text, ...] = Field(default=(), max_length=8)
    lasts: tuple[Text, ...] = ()
    hopes: tuple[Text, ...] = ()

    @model_validator(mode="wrap")
    @classmethod
    def _while_is_a_keyword(cls, data: Any, handler: Any) -> Any:
        if isinstance(data, Mapping):
            data = {"lasts" if str(k).lower() == "while" else k: v for k, v in data.items()}
        return handler(data)


def kind_of(variable: Formula) -> str:
    return next((kind for letters, kind in _KINDS.items() if str(variable)[0] in letters), "name")


def filled(formula: Formula, values: Mapping[Formula, Formula]) -> Formula:
    if isinstance(formula, str):
        return values.get(formula, formula)
    return Term(formula.name, tuple(filled(arg, values) for arg in formula.args))


def variables(formula: Formula) -> set[Formula]:
    return {part for part in parts(formula) if isinstance(part, str) and _VARIABLE.fullmatch(part)}


@functools.cache
def standard_actions() -> Library:
    return read_actions(Path(__file__).with_name("actions.yaml"), {})


def read_actions(path: Path, known: Library) -> Library:
    """Those that are known, and the file's, which replace any of the same name."""
    return with_actions(read_records(path, _Entry.model_fields, _LISTS), known)


def with_actions(records: Iterable[Record], known: Library) -> Library:
    actions = [_action(record) for record in records]
    return {**known, **{action.head.name: action for action in actions}}


def _action(record: Record) -> Action:
    entry = record.validate(_Entry)
    try:
        head = parse(entry.action)
        lists = [tuple(map(parse, getattr(entry, name))) for name in _LISTS]
    except InputError as error:
        raise InputError.at(record.place(), error) from None

    def refuse(cause: str, hint: str) -> InputError:
        return InputError(f"{entry.action}: {cause}", hint, place=record.place())

    if not isinstance(head, Term) or len(variables(head)) != len(head.args):
        raise refuse("this is not a name with distinct variables", "write it as in tease(A, B, F)")
    if head.name in EVENTS or kind_of(head.args[0]) != "agent":
        raise refuse("it needs a name that is no event's, and an agent first", "as in tease(A, B)")
    used = {v for listed in lists for formula in listed for v in variables(formula)}
    used |= {slot for _, slot in _SLOT.findall(entry.says or "")}
    if unbound := sorted(map(str, used - set(head.args))):
        raise refuse(f"the variable {unbound[0]} is not among its arguments", "add it there")
    if bool(entry.effects) == bool(entry.steps):
        raise refuse('it needs either "effects" or "steps"', "give one of them")
    if not all(isinstance(step, Term) for step in lists[2]):
        raise refuse("a step is not a deed", "write it as in enter(A, R)")
    return Action(head, entry.says, entry.chosen, *lists)


def is_met(state: State, condition: Formula) -> bool:
    """Unlike a fact in someone's view, a condition is never unknown."""
    match condition:
        case Term("not", (content,)):
            return not is_met(state, content)
        case Term("and", conditions):
            return all(is_met(state, each) for each in conditions)
        case Term("near", (str(first), str(second))):
            room = state.room_of(first)
            is_together = room is not None and room == state.room_of(second)
            is_placeless = state.place_of(first) is None and state.place_of(second) is None
            return first != second and (is_together or is_placeless)
    return state.holds(condition)


def perform(state: State, deed: Formula, library: Library) -> None:
    """An event, a mental action, or all the steps of a behaviour."""
    name = deed.name if isinstance(deed, Term) else deed
    if not isinstance(deed, Term) or name not in library:
        if name not in EVENTS:
            raise InputError(f'unknown event "{name}"', suggest(name, [*EVENTS, *library]))
        return apply(state, deed)
    action = library[name].bound(deed)
    events = [e for e in action.effects if isinstance(e, Term) and e.name in EVENTS]
    unmet = [f"it needs {written(need)}" for need in action.needs if not is_met(state, need)]
    if refusal := next(filter(None, [*unmet, *(obstacle(state, e) for e in events)]), None):
        raise ImpossibleError(f"{deed} cannot happen: {refusal}")
    for step in action.steps:
        assert isinstance(step, Term)
        if step.name in library and library[step.name].steps:
            raise InputError(f"{deed} has the behaviour {step.name} as a step", "list its steps")
        perform(state, step, library)
    if action.effects:
        state.log.append(deed)
        kinds = zip(library[name].head.args, deed.args, strict=True)
        state.agents |= {str(arg): None for variable, arg in kinds if kind_of(variable) == "agent"}
    for effect in action.effects:
        _bring_about(state, effect)


def _bring_about(state: State, effect: Formula) -> None:
    if isinstance(effect, Term) and effect.name == "if" and len(effect.args) == 2:
        if is_met(state, effect.args[0]):
            _bring_about(state, effect.args[1])
    elif isinstance(effect, Term) and effect.name in EVENTS:
        take_effect(state, effect)
    else:
        state.assume(effect)


def describe(deed: Term, library: Library) -> str:
    """As an English clause."""
    action = library.get(deed.name)
    if not action or not action.says or len(deed.args) != len(action.head.args):
        return event_clause(deed)

    def words(found: re.Match[str]) -> str:
        arg = deed.args[action.head.args.index(found[2])]
        if isinstance(arg, Term) and kind_of(found[2]) == "deed":
            told = describe(arg, library)
            return wish(arg.args[0], arg, told) if found[1] else told
        return clause(arg) if kind_of(found[2]) == "fact" else noun(arg)

    return _SLOT.sub(words, action.says)
