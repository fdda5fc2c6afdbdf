"""Formulas, events and questions in English."""

import re
from collections.abc import Sequence

from tom_tasks.language.sentences import as_sentence
from tom_tasks.minds.formulas import Formula, Term, parts

# Each as it is affirmed and as it is denied.
_RELATIONS = {
    "believe": ("{0} believes that {1}", "{0} does not believe that {1}"),
    "know": ("{0} knows that {1}", "{0} does not know that {1}"),
    "want": ("", "{0} has no wish that {1}"),
    "trust": ("{0} trusts {1}", "{0} does not trust {1}"),
    "at": ("{0} is in {1}", "{0} is not in {1}"),
    "state": ("the {attribute} of {0} is {value}", "the {attribute} of {0} is not {value}"),
    "watching": ("{0} is watching {1}", "{0} is not watching {1}"),
    "camera": ("{0} has a camera in {1}", "{0} has no camera in {1}"),
    "discussed": ("{0} was discussed", "{0} was not discussed"),
    "common": ("everyone knows that {0}", "not everyone knows that {0}"),
}
_CONNECTIVES = {"implies": "if {0}, then {1}", "and": "{0} and {1}", "done": "{0}"}
_EVENTS = {
    "enter": "{0} enters {1}",
    "leave": "{0} leaves",
    "move": "{0} moves {1} to {2}",
    "hide": "{0} hides {1} in {2}",
    "look": "{0} looks in {1}",
    "change": "{0} sees to it that {last}",
    "happen": "{last}",
    "assume": "{last}",
    "notice": "{all} finds out that {last}",
    "tell": "{0} tells {others} that {last}",
    "lie": "{0} lies to {others} that {last}",
    "announce": "{0} announces that {last}",
    "chat": "{0} chats with {others} about {last}",
    "watch": "{0} secretly watches {1}",
    "unwatch": "{0} stops watching",
    "camera": "{0} watches {1} through a camera",
    "distract": "{0} gets distracted, and no one notices",
    "sleep": "{0} falls asleep",
    "attend": "{0} pays attention again",
}
_PREDICATE = re.compile(
    r" (?:does not (?P<bare>\w+)|(?P<irregular>is|has)(?P<not> not)?"
    r"|(?P<stem>\w+?)(?:(?<=[hos])e)?s)\b(?P<rest>.*)"
)
_CLAUSES = ("believe", "know", "want", "common")  # their last argument is a formula
_FACT_LAST = ("change", "happen", "assume", "notice", "tell", "lie", "announce")


def sentence(formula: Formula) -> str:
    return as_sentence(clause(formula))


def clause(formula: Formula, is_denied: bool = False) -> str:
    if isinstance(formula, str):
        return f"it is not so that {formula}" if is_denied else formula
    name, args = formula
    if name == "not":
        return clause(args[0], not is_denied)
    names = [noun(arg) for arg in args]
    if name == "feel":
        about = f" about {names[2]}" if names[2:] else ""
        return f"{names[0]} {'does not feel' if is_denied else 'feels'} {args[1]}{about}"
    if name in ("want", "intend") and not (is_denied and name == "want"):
        return (
            f"{names[0]} {f'does not {name}' if is_denied else f'{name}s'} {wish(args[0], args[1])}"
        )
    if name == "at" and names[1][:1].isupper():
        return f"{names[1]} {'does not have' if is_denied else 'has'} {names[0]}"
    if name == "state" and args[1] == "value":
        return f"{names[0]} is {'not ' * is_denied}{args[2]}"
    if name in _CONNECTIVES and not is_denied and len(args) == _CONNECTIVES[name].count("{"):
        return _CONNECTIVES[name].format(*map(clause, args))
    if name in _RELATIONS:
        names[-1] = clause(args[-1]) if name in _CLAUSES else names[-1]
        return _RELATIONS[name][is_denied].format(*names, attribute=args[-2:][0], value=args[-1])
    if name in _EVENTS and not is_denied:
        return event_clause(formula)
    words, negation = name.replace("_", " "), "not " * is_denied
    if len(args) == 1:
        return f"{names[0]} is {negation}{words}"
    return f"{names[0]} {'does not ' * is_denied}{words} {_listed(names[1:])}"


def wish(agent: Formula, content: Formula, words: str | None = None) -> str:
    """As it follows "Ann wants": "to have the key", "Bo not to be wet". `words` is its clause."""
    words = words or clause(content)
    subjects = [noun(part) for part in parts(content) if isinstance(part, str)]
    subject = next((name for name in subjects if words.startswith(f"{name} ")), "")
    found = _PREDICATE.fullmatch(words[len(subject) :]) if subject else None
    if not found:
        return f"it to be that {words}"
    verb = found["bare"] or {"is": "be", "has": "have"}.get(found["irregular"]) or found["stem"]
    infinitive = f"{'not ' * bool(found['bare'] or found['not'])}to {verb}{found['rest']}"
    return infinitive if subject == noun(agent) else f"{subject} {infinitive}"


def event_sentence(event: Term) -> str:
    return as_sentence(event_clause(event))


def event_clause(event: Term) -> str:
    names = [noun(arg) for arg in event.args]
    if event.name == "move" and names[2:] == names[:1]:
        return f"{names[0]} takes {names[1]}"
    if event.name == "move" and names[-1][:1].isupper():
        return f"{names[0]} gives {names[1]} to {names[-1]}"
    try:
        return _EVENTS[event.name].format(
            *names,
            last=clause(event.args[-1]) if event.name in _FACT_LAST else names[-1],
            all=_listed(names[:-1]),
            others=_listed(names[1:-1]) or "everyone there",
        )
    except (KeyError, IndexError):
        return str(event)


def noun(name: Formula) -> str:
    """A name in lower case is a common noun."""
    if isinstance(name, Term):
        return f"the fact that {clause(name)}"
    is_bare = name[:1].islower() and name.partition(" ")[0] not in ("the", "a", "an", "it", "they")
    return f"the {name}" if is_bare else name


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
