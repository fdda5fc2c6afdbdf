"""One fact, event, norm or question of a scenario, in formulas or in English."""

import re
from collections.abc import Iterable, Sequence

from tom_tasks.errors import InputError, quoted
from tom_tasks.minds.formulas import BLANK, Formula, Term, is_formal, negated, parse, term
from tom_tasks.stories import lexicon as lx
from tom_tasks.stories.beats import Attention, Beat, Change, Go, Hold, Learn, Say
from tom_tasks.stories.changes import Topic
from tom_tasks.stories.legend import Legend
from tom_tasks.stories.nouns import key
from tom_tasks.stories.plot import Narrator
from tom_tasks.stories.statements import read_statement

_NORM = re.compile(
    r"(?:(?P<who>@\d+) (?:must not|may not|can not|never|is not allowed to)"
    r"|no ?(?:one|body) (?:may|must|can|ever)) (?P<deed>.+?)\W*"
)
_FORBIDDEN = {"lie": "lie", "lies": "lie", "tell lies": "lie", "deceive": "deceive"}
_LAW = re.compile(r"if (.+?)(?:, then|,| then) (.+)")
_FORMAL_HINT = "say it more plainly, or write a formula, as in want(Ann, at(key, drawer))"


class Entries:
    """All are read with one cast, so "the key" and "key" are one thing throughout."""

    def __init__(self, legend: Legend) -> None:
        self.legend = legend
        self._narrator = Narrator(legend, Topic(), None)

    def facts(self, text: str) -> list[Formula]:
        if is_formal(text):
            return [self.formal(text)]
        masked = self.legend.mask(text).strip(" .")
        group = re.match(r"@([\d+]+)( .*)", masked)
        is_each = group and not re.match(r" (?:all |both )?know", group[2])
        each = [f"@{n}{group[2]}" for n in group[1].split("+")] if group and is_each else [masked]
        facts = [self._fact(one) for one in each]
        if not all(facts):
            raise InputError(f"{quoted(text)} was not understood as a fact", _FORMAL_HINT)
        return list(filter(None, facts))

    def events(self, text: str) -> list[Formula]:
        if is_formal(text):
            return [self.formal(text)]
        events = [event for beat in self._narrator.read(text).beats for event in _events(beat)]
        if not events:
            hint = "say it more plainly, or write a formula, as in move(Ann, key, drawer)"
            raise InputError(f"{quoted(text)} was not understood as an event", hint)
        return events

    def norm(self, text: str) -> Formula:
        """A pattern of the deeds that it forbids."""
        if is_formal(text) or re.fullmatch(r"\w+", text):
            return self.formal(text)
        found = _NORM.fullmatch(self.legend.mask(text))
        who = self.legend.name(found["who"]) if found and found["who"] else BLANK
        if found and found["deed"] in _FORBIDDEN:
            return term(_FORBIDDEN[found["deed"]], who)
        if found and (taken := re.fullmatch(r"(?:take|touch|move) (%\d+)", found["deed"])):
            return term("move", who, self.legend.name(taken[1]))
        deed = found and read_statement(f"@0 {found['deed']}", self.legend, is_wish=True)
        if not isinstance(deed, Term) or deed.name == "at":
            hint = "write the forbidden deed as a formula, as in enter(Bo, office) or lie"
            raise InputError(f"{quoted(text)} was not understood as a norm", hint)
        return Term(deed.name, (who, *deed.args[1:]))

    def formal(self, text: str) -> Formula:
        return self._named(parse(text))

    def _named(self, formula: Formula) -> Formula:
        if isinstance(formula, Term):
            return Term(formula.name, tuple(map(self._named, formula.args)))
        people = (name for name in self.legend.cast.names if key(name) == key(formula))
        bare = re.sub(r"^[Tt]he ", "", formula)
        number = self.legend.nouns.number(bare)
        return next(people, bare if number is None else self.legend.nouns.names[number])

    def _fact(self, masked: str) -> Formula | None:
        head = re.match(rf"(@\d+ (?:does (not) )?(knows?|{lx.THINKS}) (?:that )?)(if .+)", masked)
        if head and (law := self._fact(head[4])):
            kind = "know" if head[3].startswith("know") else "believe"
            attitude = term(kind, self.legend.name(head[1].split()[0]), law)
            return negated(attitude) if head[2] else attitude
        if found := _LAW.fullmatch(masked):
            cause, effect = (read_statement(part, self.legend, True) for part in found.groups())
            return term("implies", cause, effect) if cause and effect else None
        return read_statement(masked, self.legend)


def legend_of(texts: Iterable[str], agents: Sequence[str], nouns: Iterable[str]) -> Legend:
    prose = "\n".join(f"{text.rstrip('.')}." for text in texts if not is_formal(text))
    return Legend(prose, agents, nouns)


def _events(beat: Beat) -> list[Formula]:
    match beat:
        case Go(who, "leave" | "be elsewhere", _):
            return [term("leave", name) for name in who]
        case Go(who, _, str(room)):
            return [term("enter", name, room) for name in who]
        case Attention(who, "lapse" | "regain" as kind):
            return [term("distract" if kind == "lapse" else "attend", name) for name in who]
        case Change(Term("at", (thing, place)), [actor, *_]):
            return [term("move", actor, thing, place)]
        case Change(fact, actors):
            return [term("change", actors[0], fact) if actors else term("happen", fact)]
        case Say(speaker, hearers, Term() as claim):
            return [
                term("tell", speaker, *hearers, claim)
                if hearers
                else term("announce", speaker, claim)
            ]
        case Learn(who, fact):
            return [term("notice", *who, fact)]
        case Hold(fact):
            return [term("assume", fact)]
    return []
