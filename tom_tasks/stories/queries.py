"""A question in English as a formula, and each choice as one of that formula's answers."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from tom_tasks.minds.facts import Chain, assignments, joined
from tom_tasks.minds.formulas import BLANK, Formula, Term, parts, term
from tom_tasks.minds.questions import NOTHING, UNKNOWN
from tom_tasks.stories import lexicon as lx
from tom_tasks.stories.changes import VALUE, Topic
from tom_tasks.stories.clauses import people_in
from tom_tasks.stories.legend import Legend, spelled_out
from tom_tasks.stories.nouns import key
from tom_tasks.stories.reading import Story
from tom_tasks.stories.statements import quality, read_statement

_MOST_VALUE_WORDS = 5
_SEARCHES = lx.verbs("look search hunt check seek go head try reach rummage find fetch open turn")
_MIND = rf"(?:{lx.THINKS}|kn[eo]ws?\b|{_SEARCHES}|{lx.WANTS}|{lx.INTENDS}|feels?\b|say\b)"
_THINKER = re.compile(
    rf"@(\d+) (?:(?:\w+ly|now|still|most|first|then|{lx.COPULA}) )*"
    rf"(?:{_MIND}|will\b(?! be (?:getting|given))|would\b|to\b|going|about to)"
    r"|(?<=will )@(\d+) (?!be\b)|(?<=would )@(\d+) (?!be\b)"
)
# Whoever a question on a place names holds a view, unless they did or are something.
_VIEWER = re.compile(
    rf"(?<!with )(?<!from )(?<!for )@(\d+)(?![\d+])"
    rf"(?! (?:\w+ly |ha[sd] |first |last )*"
    rf"(?:{lx.PUTS}|{lx.LEAVES}|{lx.ARRIVES}|{lx.SAYS}|{lx.SEES}"
    rf"|{lx.COPULA}(?! (?:\w+ing|of|sure|certain|convinced|likely|under)\b)|{lx.WANTS}|back))"
)
_ROLE = re.compile(
    rf"\b(?:the|his|her|their|'s) (?:[a-z-]+ )??([a-z-]+) (?:now |really |will |would )*"
    rf"(?:{lx.THINKS}|knows?\b|(?:will|would) (?!be\b)|look\b|search\b|feel\b)"
)
_NAME = re.compile(r"(?<=[a-z,] )(?:(?:Mr|Mrs|Ms|Dr|Prof)\. )?[^\W\da-z_][^\W_]+(?: [A-Z]\w+)*")
_THING = re.compile(
    rf"(?:\b{lx.DETERMINER}|'s) (?P<thing>(?:(?!(?:{'|'.join(lx.FUNCTION_WORDS)}|{lx.THINKS}"
    r"|located"
    r"|kept|hidden|put|\w{3,}ed(?= |\?)(?<!the red)(?<!the seed)|start\w*|end\w*|\w+ly|true"
    r"|found|come|use|originate|begin|search|real|current|final)\b)[\w-]+ ?)+)"
)
_ASKS_PLACE = re.compile(
    r"\b(?:where|whereabouts|which|location|place|spot|point|container|what held)\b", re.I
)
_AT_FIRST = re.compile(
    r"\b(?:at first|originally|original|initial(?:ly)?|beginning|to (?:begin|start) with|outset"
    r"|start(?:ed|ing)?|first(?<!look first)"
    r"|before (?:any\w*|(?:it|they|\S+) (?:was|were|got) \w+ed)"
    r"|to begin|began|originate|previous(?:ly)?|former(?:ly)?|earlier|before$|used? to be"
    r"|^from where|come from|did \S+ (?:put|leave|hide|keep))\b"
)
_BEFORE = re.compile(r"\b(?:just |right )?(?P<when>before|after) (?P<event>[^,?]+)")
_VIEWPOINT = re.compile(r"\b(?:according to (@\d+)|in (@\d+)'s \w+|from (@\d+)'s \w+)")
_NO_IDEA = re.compile(r"\b(?:not know|no idea|unknown|not sure|unsure|cannot|can not|no belief)\b")
_POLAR = re.compile(r"(yes|no|true|false)\b")
_FAUX_PAS = re.compile(r"faux pas|(?:should not|ought not to) have|awkward|tactless")


class Query(NamedTuple):
    """Asked in the view of a chain of agents. `meanings` has an answer for each choice, or None."""

    chain: Chain
    formula: Formula
    meanings: tuple[str | None, ...] = ()

    @property
    def whole(self) -> Formula:
        formula = self.formula
        for agent in reversed(self.chain):
            formula = term("believe", agent, formula)
        return formula


def read_topic(question: str, choices: Sequence[str]) -> Topic:
    """Before the story is read."""
    text = _plainly(question)
    roles = [found[1] for found in _ROLE.finditer(text) if found[1] not in lx.FUNCTION_WORDS]
    names = [name for name in _NAME.findall(text) if name.lower() not in lx.TIMES | {"i"}]
    things = [
        phrase
        for found in _THING.finditer(text.lower())
        if (phrase := found["thing"].strip().removesuffix("'s"))
        and not {*roles, *lx.ROLES, *lx.TIMES, *lx.ABSTRACTIONS, "faux", "remark"}.intersection(
            phrase.split()
        )
    ]
    is_of_attitude = re.search(rf"^(?:How|What) .*\b(?:feel|{lx.WANTS}|{lx.INTENDS})", text)
    values = [] if is_of_attitude else _values(choices)
    is_place = bool(_ASKS_PLACE.search(text)) or not values
    is_state = bool(values) and lx.STATES.keys() >= set(values)
    values = [] if is_state else values
    people = (*names, *(f"the {role}" for role in roles))
    return Topic(next(iter(things), None), tuple(values), is_place or is_state, people)


def _plainly(question: str) -> str:
    where = r"(?:\w+ )?(?:location|whereabouts|position)"
    view = r"(?:belief|guess|thought|view|idea|opinion|expectation|assumption|search)s?"
    text = re.sub(rf"What is (the [\w ]+)'s {where}", r"Where is \1", spelled_out(question))
    text = re.sub(
        rf"What (?:is|are) (\w+)'s {view} (?:about|of|on|as to) ", r"Where does \1 think ", text
    )
    text = re.sub(rf"(?<!\bin )(?<!In )\b(\w+)'s {view}\b", r"\1 think", text)
    return re.sub(r"\b(the [\w ]+)'s (?=(?:original|initial|first|starting) )", r"\1 ", text)


def _values(choices: Sequence[str]) -> list[str]:
    """The few words in which the choices differ, if they are names of places or of states."""
    texts = [spelled_out(choice).lower().strip(" .") for choice in choices]
    if any(_POLAR.match(text) for text in texts):
        return []
    named = [text for text in texts if not _NO_IDEA.search(text)]
    columns = zip(*(text.split()[:-1] for text in named), strict=False)
    shared = [column[0] for column in takewhile(lambda words: len(set(words)) == 1, columns)]
    cut = max((i + 1 for i, word in enumerate(shared) if word in lx.FUNCTION_WORDS), default=0)
    lead = rf"^(?:(?:it|they) {lx.COPULA} )?(?:(?:\w+ )?(?:{lx.WITHIN}|to) )?(?:{lx.DETERMINER} )?"
    values = [re.sub(lead, "", " ".join(text.split()[cut:])) for text in named]
    return values if all(0 < len(value.split()) <= _MOST_VALUE_WORDS for value in values) else []


def read_query(question: str, choices: Sequence[str], topic: Topic, story: Story) -> Query | None:
    legend = story.legend
    text = legend.mask_question(_plainly(question)).strip(" ?.")
    moment = _BEFORE.search(text)
    time = _time_of(moment["event"], story) if moment else None
    text = text.replace(moment[0], "").strip(" ,") if moment and time else text
    viewers = [int(n[1:]) for found in _VIEWPOINT.findall(text) for n in found if n]
    text = re.sub(r"^when [^,]+, ", "", _VIEWPOINT.sub("", text).strip(" ,"))
    text = re.sub(r"\bfeels? (?=that |@)", "thinks ", text)
    named = {found.start(): "".join(found.groups("")) for found in _THINKER.finditer(text)}
    if topic.is_place and topic.thing and _ASKS_PLACE.search(text):
        named |= {found.start(): found[1] for found in _VIEWER.finditer(text)}
    people = [*viewers, *(int(named[start]) for start in sorted(named))]
    chain = joined(tuple(legend.people(people)))
    texts = [spelled_out(choice).lower().strip(" .") for choice in choices]
    is_polar = all(map(_POLAR.match, texts)) if texts else re.match(lx.AUXILIARY, text)
    if re.search(r"\bfeel", text) and not is_polar:
        query = _feeling(chain, texts)
    elif is_polar:
        query = _polar(text, texts, story)
    elif plan := re.search(rf"^where .*(@\d+) {lx.INTENDS} to \w+ (%\d+)", text):
        who, thing = legend.name(plan[1]), legend.name(plan[2])
        formula = term("intend", who, term("move", who, thing, BLANK))
        query = Query(
            chain[:-1], formula, tuple(_known(value, legend) for value in _values(choices))
        )
    elif wish := re.search(rf"^what .*\b(?:({lx.WANTS})|{lx.INTENDS})(?: to do)?$", text):
        query = _wish(chain, "want" if wish[1] else "intend", choices, legend)
    else:
        query = _value(text, chain, choices, topic, story)
    if query and moment and time:
        number = time + (moment["when"] == "after")
        if number <= len(story.state.log):
            return query._replace(formula=term("before", str(number), query.formula))
    return query


def _value(
    text: str, chain: Chain, choices: Sequence[str], topic: Topic, story: Story
) -> Query | None:
    state, legend = story.state, story.legend
    tracked = [str(k.args[0]) for name in ("at", "state") for k in state.known_keys(name)]
    nouns = [noun for noun in legend.nouns_in(text) if noun not in topic.values]
    thing = next((n for n in nouns if n in tracked or n == legend.focus), None)
    if thing is None and (topic.thing is None or topic.thing in tracked):
        thing = topic.thing or legend.focus
        if last := re.search(
            r"^where .*(@\d+) (?:is|was)$|^where (?:is|was) (@\d+)(?: now)?$", text
        ):
            thing = legend.name(last[1] or last[2])
    thing = thing if topic.is_place else topic.thing or "it"
    if thing is None or (re.search(rf"\b{lx.WANTS}", text) and not text.startswith("when")):
        return None
    if not (listed := _values(choices)) and choices:
        return None
    values = iter(listed)
    named = [None if _NO_IDEA.search(spelled_out(c).lower()) else next(values, "") for c in choices]
    if (states := list(filter(None, named))) and lx.STATES.keys() >= set(states):
        formula: Formula = term(lx.STATES[states[0]][0], thing)
        meanings = [n and ("yes" if quality(thing, n) == formula else "no") for n in named]
    else:
        is_place = topic.is_place
        formula = term("at", thing, BLANK) if is_place else term("state", thing, VALUE, BLANK)
        meanings = [name and _known(name, legend) for name in named]
    is_past = _AT_FIRST.search(legend.unmask(text).replace("the ", ""))
    if is_past and not (chain and re.search(rf"\b(?:will|would|{_SEARCHES})", text)):
        is_mental = re.search(lx.THINKS, text)
        chain, formula = chain if is_mental else (), term("first", formula)
    return Query(chain, formula, tuple(UNKNOWN if m is None else m for m in meanings))


def _known(name: str, legend: Legend) -> str:
    number = legend.nouns.number(name)
    people = [person for person in legend.cast.names if key(person) == name.removeprefix("with ")]
    return people[0] if people else name if number is None else legend.nouns.names[number]


def _polar(text: str, choices: list[str], story: Story) -> Query | None:
    legend = story.legend
    meanings = tuple("yes" if choice.startswith(("y", "t")) else "no" for choice in choices)
    if _FAUX_PAS.search(legend.unmask(text)):
        speakers = legend.people(people_in(text))[:1] or list(story.state.agents)
        remarks = [
            time
            for time, event in enumerate(story.state.log, start=1)
            if event.name in ("tell", "announce") and event.args[0] in speakers
        ]
        return Query((), term("faux_pas", str(remarks[-1])), meanings) if remarks else None
    text = re.sub(r"^(?:does|do|did) ", "", text)
    text = re.sub(r"^is it (?:reasonable|sensible) for (@\d+) to ", r"will \1 ", text)
    text = re.sub(r"^(is|are|was|were) ([@%]\d+) ", r"\2 \1 ", text)
    text = re.sub(r"^(?:will|would) (@\d+) ", r"\1 will ", text)
    text = re.sub(r"(@\d+) (?:will|would) \w+ for (%\d+|it) ", r"\1 thinks \2 is ", text)
    text = re.sub(
        r"(?:that )?(%\d+|it) (?:has|have|had|was|were) (?:been )?(?:moved|hidden)$",
        r"where \1 is",
        re.sub(r"(?: now| really| currently| still| at the end)+$", "", text),
    )
    if (about := re.search(r"(?<=know )about .*|(?<=knows )about .*", text)) and story.matter:
        text = text.replace(about[0], "where it is")
    formula = read_statement(text, legend)
    if about and formula and story.matter:
        formula = _with_matter(formula, story.matter)
    if formula is None or not _is_about_story(formula, story):
        return None
    return Query((), formula, meanings)


def _with_matter(formula: Formula, matter: Term) -> Formula:
    """To know about something is to know how it stands."""
    if isinstance(formula, Term) and formula.name in ("know", "believe", "not"):
        return Term(formula.name, (*formula.args[:-1], _with_matter(formula.args[-1], matter)))
    return Term(matter.name, (*matter.args, BLANK)) if matter.name in ("at", "state") else matter


def _is_about_story(formula: Formula, story: Story) -> bool:
    """Or else "no" would only mean that the story was not understood."""
    keys = [key for _, key, _ in assignments(formula) if isinstance(key, Term)]
    is_wish = keys[0].name in ("want", "intend", "trust") if keys else False
    known = story.state.known_keys(keys[0].name) if keys else []
    return bool(keys) and (keys[0] in known or (is_wish and bool(known)))


def _feeling(chain: Chain, choices: list[str]) -> Query | None:
    def mood(choice: str) -> str | None:
        said = set(choice.split())
        return next((name for name, words in lx.FEELINGS.items() if said & words), choice)

    return (
        Query(chain[:-1], term("feel", chain[-1], BLANK), tuple(map(mood, choices)))
        if chain
        else None
    )


def _wish(chain: Chain, kind: str, choices: Sequence[str], legend: Legend) -> Query | None:
    if not chain:
        return None
    who = f"@{legend.cast.names.index(chain[-1])}"

    def meaning(choice: str) -> str | None:
        if choice.lower().strip(" .") == NOTHING:
            return NOTHING
        masked = legend.mask_question(choice).strip(" .")
        stated = masked if masked.startswith(f"{who} ") else f"{who} {kind}s {masked}"
        wish = read_statement(stated, legend)
        return str(wish.args[1]) if isinstance(wish, Term) and wish.name == kind else None

    return Query(chain[:-1], term(kind, chain[-1], BLANK), tuple(map(meaning, choices)))


def _time_of(text: str, story: Story) -> int | None:
    """The event that a clause such as "@0 moved it to %2" refers to."""
    legend = story.legend
    named = {*legend.people(people_in(text)), *legend.nouns_in(text)}
    kinds = (
        (lx.LEAVES, ("leave",)),
        (rf"{lx.ARRIVES}|return|came|come", ("enter",)),
        (lx.SAYS, ("tell", "announce")),
        (r"", ("move", "hide", "change")),
    )
    names = next(names for pattern, names in kinds if re.search(rf"\b(?:{pattern})", text))
    if names == ("leave",) and named & legend.things:
        names = kinds[-1][1]
    named -= legend.rooms if names == ("leave",) else set()
    fitting = [
        time
        for time, event in enumerate(story.state.log, start=1)
        if event.name in names and named <= set(parts(event))
    ]
    return None if not fitting or not named else fitting[-1 if "last" in text else 0]
