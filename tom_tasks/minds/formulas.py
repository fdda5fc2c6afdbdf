"""Formulas and events as terms, such as believe(Ann, not(at(the key, the drawer)))."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tom_tasks.errors import InputError, quoted
from tom_tasks.language.sentences import tidy

MAX_NESTING = 32
BLANK = "?"  # what a question asks for

# How many arguments each built-in relation takes. Any other name is a plain proposition.
_ARITIES = {
    **dict.fromkeys(("believe", "know", "want", "intend", "trust", "at"), (2,)),
    "not": (1,),
    "common": (1,),
    "feel": (2, 3),
    "state": (3,),
}
_TAKES_A_FORMULA = ("believe", "know", "want", "intend", "not", "common")
_TOKEN = re.compile(r'"[^"]*"|[(),]|[^(),"]+|"')


class Term(NamedTuple):
    name: str
    args: tuple["Formula", ...]

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(written, self.args))})"


Formula = Term | str
"""A bare text is a name or, where a formula belongs, a proposition."""


def term(name: str, *args: Formula) -> Term:
    return Term(name, args)


def written(formula: Formula) -> str:
    """As `parse` reads it."""
    needs_quotes = isinstance(formula, str) and re.search(r"[(),]", formula)
    return f'"{formula}"' if needs_quotes else str(formula)


def negated(formula: Formula) -> Formula:
    is_denial = isinstance(formula, Term) and formula.name == "not"
    return formula.args[0] if isinstance(formula, Term) and is_denial else term("not", formula)


def parts(formula: Formula) -> Iterator[Formula]:
    """The formula itself and everything in it."""
    yield formula
    for arg in formula.args if isinstance(formula, Term) else ():
        yield from parts(arg)


def is_formal(text: str) -> bool:
    """Rather than English."""
    return bool(re.match(r"\s*\w+\(", text))


def parse(text: str) -> Formula:
    """Relations may have any letter case. A name with a comma or a bracket goes in quotes."""
    tokens = [t.strip() for t in _TOKEN.findall(" ".join(tidy(text).split()).removesuffix("."))]
    stack = [token for token in reversed(tokens) if token]
    formula = _term(stack, text, depth=0)
    if stack:
        raise _malformed(text, f"there is more after its end, from {quoted(stack[-1])}")
    return formula


def _term(stack: list[str], text: str, depth: int) -> Formula:
    if depth > MAX_NESTING:
        raise InputError(f"{quoted(text)} is nested past the limit of {MAX_NESTING} levels")
    if not stack or stack[-1] in ("(", ")", ",", '"', '""'):
        raise _malformed(text, "a name is missing")
    name = stack.pop().strip('"')
    if stack[-1:] != ["("]:
        return name
    args = []
    separator = stack.pop()
    while separator != ")":
        args.append(_term(stack, text, depth + 1))
        if not stack or (separator := stack.pop()) not in (",", ")"):
            raise _malformed(text, 'a ")" or a "," is missing')
    return _checked(Term(name.lower().replace(" ", "_"), tuple(args)), text)


def _checked(formula: Term, text: str) -> Term:
    name, args = formula
    if name not in _ARITIES:
        return formula
    if len(args) not in _ARITIES[name]:
        counts = " or ".join(map(str, _ARITIES[name]))
        raise _malformed(text, f'"{name}" takes {counts} arguments, not {len(args)}')
    names = args[:2] if name == "feel" else args[:-1] if name in _TAKES_A_FORMULA else args
    if nested := [arg for arg in names if isinstance(arg, Term)]:
        raise _malformed(text, f'"{name}" needs a name in place of {nested[0]}')
    return formula


def _malformed(text: str, cause: str) -> InputError:
    hint = "write it as in believe(Ann, at(key, drawer))"
    return InputError(f"{quoted(text)} is not a formula: {cause}", hint)
