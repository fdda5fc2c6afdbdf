"""A masked clause that states a fact or a state of mind, as a formula."""

import re

from tom_tasks.minds.formulas import BLANK, Formula, negated, term
from tom_tasks.stories import lexicon as lx
from tom_tasks.stories.legend import Legend

_ONE = r"(?:[@%]\d+|it\b|they\b)"
_NOT = r"(?:(?:does|do|did) (?P<no>not) |(?:does|do|did) |still |now |really |\w+ly )*"
_IS = rf"(?:(?:will|would|should|must|to) )?{lx.COPULA}(?: still| now| really| actually)?"
_DENIAL = re.compile(r"(?:it is not (?:so|true|the case) that|not) (.+)")
_COMMON = re.compile(r"(?:@[\d]+\+[\d+]+|everyone) (?:all |both )?(?:knows?|knew) (?:that )?(.+)")
_ATTITUDE = re.compile(
    rf"(?P<who>@\d+) {_NOT}(?:(?P<believe>{lx.THINKS}|{lx.COPULA} (?:sure|convinced|certain))"
    rf"|(?P<know>knows?|knew|{lx.COPULA} aware)|(?P<want>{lx.WANTS})|(?P<intend>{lx.INTENDS}))"
    r"(?: it to be)?(?: that| for)? (?P<rest>.+)"
)
_TRUST = re.compile(rf"(?P<who>@\d+) {_NOT}(?P<dis>dis|mis)?trust(?:s|ed)? (?P<whom>@\d+)")
_FEELING = re.compile(
    rf"(?P<who>@\d+) {_NOT}(?P<verb>feels?|felt|{lx.COPULA})(?P<un> not)?(?: very)? (?P<mood>\w+)"
    r"(?: (?:about|with|at|that|towards?) (?P<about>.+))?"
)
_WHERE = re.compile(rf"where (?P<thing>{_ONE}) (?:is|are|was|were)(?: now| really)?")
_PLACE = re.compile(
    rf"(?P<thing>{_ONE})(?: {_IS})?(?P<no> not| no longer)?(?: to be)?(?: still)? "
    rf"(?:{lx.WITHIN}|with) (?P<place>[@%]\d+)(?: now)?"
)
_HAS = re.compile(
    rf"(?P<who>@\d+) {_NOT}(?:has|have|had|gets?|finds?|takes?|eats?) (?P<thing>%\d+|it)"
)
_QUALITY = re.compile(rf"(?P<thing>{_ONE})(?: {_IS})?(?P<no> not)?(?: to be)? (?P<quality>[a-z-]+)")
_INFINITIVE = re.compile(r"(?:(?P<who>@\d+) )?(?P<no>not )?to (?P<un>not )?(?P<rest>.+)")
_DEEDS = (
    (re.compile(r"(@\d+) (?:leaves?|go(?:es)? (?:out|away))(?: %\d+)?"), "leave"),
    (re.compile(r"(@\d+) (?:enters?|(?:go(?:es)?|comes?) (?:in)?to) (%\d+)"), "enter"),
    (re.compile(rf"(@\d+) hides? (%\d+|it) {lx.WITHIN} (%\d+)"), "hide"),
    (re.compile(rf"(@\d+) (?:moves?|puts?) (%\d+|it) (?:to|{lx.WITHIN}) (%\d+)"), "move"),
    (re.compile(rf"(@\d+) looks? {lx.WITHIN} (%\d+)"), "look"),
)
_MOODS = frozenset().union(*lx.FEELINGS.values())


def read_statement(text: str, legend: Legend, is_wish: bool = False) -> Formula | None:
    """In a wish, the verb "to be" may be left out, as in "wants the key in the box"."""

    def name(mark: str) -> str:
        return legend.name(mark) if mark[0] in "@%" else legend.focus or mark

    def signed(formula: Formula | None, *denials: str | None) -> Formula | None:
        is_denied = sum(map(bool, denials)) % 2
        return negated(formula) if formula and is_denied else formula

    text = text.strip(" .!?")
    if found := _DENIAL.fullmatch(text):
        return signed(read_statement(found[1], legend), "not")
    if (found := _COMMON.fullmatch(text)) and (content := read_statement(found[1], legend)):
        return term("common", content)
    if found := _ATTITUDE.fullmatch(text):
        return _attitude(found, legend)
    if found := _TRUST.fullmatch(text):
        trust = term("trust", name(found["who"]), name(found["whom"]))
        return signed(trust, found["no"], found["dis"])
    found = _FEELING.fullmatch(text)
    if found and (found["verb"].startswith("fe") or found["mood"] in _MOODS):
        about = found["about"] and (read_statement(found["about"], legend) or found["about"])
        about = legend.unmask(about).removeprefix("the ") if isinstance(about, str) else about
        feeling = term("feel", name(found["who"]), found["mood"], *filter(None, [about]))
        return signed(feeling, found["no"], found["un"])
    if found := _WHERE.fullmatch(text):
        return term("at", name(found["thing"]), BLANK)
    if found := _HAS.fullmatch(text):
        return signed(term("at", name(found["thing"]), name(found["who"])), found["no"])
    for pattern, event in _DEEDS if is_wish else ():
        if found := pattern.fullmatch(text):
            return term(event, *map(name, found.groups()))
    if not is_wish and not re.search(rf"\b{lx.COPULA}", text):
        return None
    if found := _PLACE.fullmatch(text):
        return signed(term("at", name(found["thing"]), name(found["place"])), found["no"])
    if (found := _QUALITY.fullmatch(text)) and found["quality"] not in lx.FUNCTION_WORDS - {
        "on",
        "off",
    }:
        return signed(quality(name(found["thing"]), found["quality"]), found["no"])
    return None


def quality(thing: str, word: str) -> Formula:
    """Opposites share one proposition: "shut" is not(open(door))."""
    proposition, holds = lx.STATES.get(word, (word, True))
    return term(proposition, thing) if holds else negated(term(proposition, thing))


def _attitude(found: re.Match[str], legend: Legend) -> Formula | None:
    kind = next(kind for kind in ("believe", "know", "want", "intend") if found[kind])
    who, rest, is_wish = found["who"], found["rest"], kind in ("want", "intend")
    is_inverted = False
    if infinitive := _INFINITIVE.fullmatch(rest):
        rest = f"{infinitive['who'] or who} {infinitive['rest']}"
        is_inverted = bool(infinitive["no"] or infinitive["un"])
    elif kind == "want" and re.fullmatch(r"%\d+", rest) and not legend.is_room(legend.name(rest)):
        rest = f"{who} has {rest}"
    content = read_statement(rest, legend, is_wish or bool(infinitive))
    if content is None:
        return None
    # Who does not want a thing to be so wants it not to be.
    if is_inverted != bool(found["no"] and kind == "want"):
        content = negated(content)
    attitude = term(kind, legend.name(who), content)
    return negated(attitude) if found["no"] and kind != "want" else attitude
