"""A scenario for the simulator: how things start, what happens, and what is asked."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field

from tom_tasks.errors import InputError, quoted, suggest
from tom_tasks.files import Record
from tom_tasks.files.record import KeyPath, Schema, Text
from tom_tasks.minds.actions import perform, read_actions, standard_actions, with_actions
from tom_tasks.minds.choosing import MAX_DEPTH
from tom_tasks.minds.events import MAX_AGENTS, ImpossibleError, apply, begin, first_contradiction
from tom_tasks.minds.formulas import Formula, Term, is_formal, parts, term
from tom_tasks.minds.options import Society
from tom_tasks.minds.rules import OPTIONS, read_rules
from tom_tasks.minds.state import State
from tom_tasks.stories.entries import Entries, legend_of
from tom_tasks.stories.furniture import implied_layout
from tom_tasks.stories.queries import Query, read_query, read_topic
from tom_tasks.stories.reading import MAX_SENTENCES, Story, read_story
from tom_tasks.stories.subjects import guess_topic

MAX_STEPS = 200
_Texts = Annotated[tuple[Text, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class Script(Schema):
    agents: Annotated[_Texts, Field(max_length=MAX_AGENTS)] = ()
    rooms: dict[Text, Annotated[_Texts, BeforeValidator(lambda v: v or ())]] = Field(
        default_factory=dict
    )
    rules: dict[str, Any] = Field(default_factory=dict)
    story: Text | None = None
    facts: _Texts = ()
    events: _Texts = ()
    norms: _Texts = ()
    actions: Any = None
    steps: Annotated[int, Field(ge=0, le=MAX_STEPS)] = 10
    depth: Annotated[int, Field(ge=0, le=MAX_DEPTH)] = 1
    questions: _Texts = ()


class Setting(NamedTuple):
    """A script, once its events have happened."""

    script: Script
    story: Story
    society: Society
    entries: Entries


@contextmanager
def naming(record: Record, path: KeyPath) -> Iterator[None]:
    """Without a file, the place is the entry's key and number."""
    try:
        yield
    except InputError as error:
        entry = f"{path[0]}, entry {int(path[1]) + 1}" if path[1:] else str(path[0])
        raise InputError.at(record.place(path) or entry, error) from None


def set_up(record: Record, most_sentences: int = MAX_SENTENCES) -> Setting:
    script = record.validate(Script)
    with naming(record, ("rules",)):
        rules, unknown = read_rules(script.rules)
        if unknown:
            raise InputError(f"unknown rule {quoted(unknown[0])}", suggest(unknown[0], OPTIONS))
    furniture = [name.removeprefix("the ") for held in script.rooms.values() for name in held]
    texts = (script.story or "", *script.facts, *script.events, *script.norms)
    legend = legend_of(texts, script.agents, [*script.rooms, *furniture])
    story = Story([], [], State(rules), legend)
    if script.story:
        with naming(record, ("story",)):
            topic = guess_topic(script.story, legend.cast.names)
            story = read_story(script.story, script.rules, topic, None, most_sentences)
    entries = Entries(story.legend)
    rooms = [str(entries.formal(f'"{room}"')) for room in script.rooms]
    story.legend.rooms.update(rooms)
    layout = [
        term("common", term("at", entries.formal(f'"{name}"'), room))
        for room, held in zip(rooms, script.rooms.values(), strict=True)
        for name in held
    ]
    facts: list[Formula] = [*layout, *_facts(record, script, entries)]
    events = []
    for index, text in enumerate(script.events):
        with naming(record, ("events", index)):
            events += [(index, event) for event in entries.events(text)]
    if script.story:
        for fact in facts:
            apply(story.state, term("assume", fact))
    else:
        with naming(record, ("facts",)):
            facts[:0] = implied_layout(facts, (event for _, event in events), story.legend)
        story.facts.extend(facts)
        begin(story.state, facts, story.legend.cast.names)
    norms = []
    library = _library(record, script)
    for index, text in enumerate(script.norms):
        with naming(record, ("norms", index)):
            norms.append(entries.norm(text))
            name = norms[-1].name if isinstance(norms[-1], Term) else norms[-1]
            if not Society(library).is_deed(term(name)):
                raise InputError(f"there is no action {quoted(name)}", suggest(name, library))
    for index, event in events:
        with naming(record, ("events", index)):
            perform(story.state, event, library)
    if not story.state.agents:
        hint = 'add "agents", or "facts" or a "story" about someone'
        raise InputError("there is no one in this scenario", hint, place=record.place())
    return Setting(script, story, Society(library, norms, sorted(story.legend.rooms)), entries)


def _facts(record: Record, script: Script, entries: Entries) -> list[Formula]:
    facts: list[Formula] = []
    sources: list[int] = []
    for index, text in enumerate(script.facts):
        with naming(record, ("facts", index)):
            facts += entries.facts(text)
        sources += [index] * (len(facts) - len(sources))
    if clash := first_contradiction(facts):
        earlier, later = (sources[position] for position in clash)
        with naming(record, ("facts", later)):
            first, second = (quoted(script.facts[index]) for index in (earlier, later))
            raise ImpossibleError(f"{second} contradicts {first}", "remove one of them")
    return facts


def _library(record: Record, script: Script) -> Any:
    if isinstance(script.actions, str):
        folder = Path(record.file).parent if record.file else Path()
        return read_actions(folder / Path(script.actions).expanduser(), standard_actions())
    if not isinstance(script.actions, list | tuple | None):
        place = record.place(("actions",))
        raise InputError('"actions" must be a list, or the name of a file', place=place)
    inline = [
        Record(entry, record.place(("actions", index)))
        for index, entry in enumerate(script.actions or ())
    ]
    return with_actions(inline, standard_actions())


def query_of(text: str, setting: Setting, choices: Sequence[str] = ()) -> Query:
    state = setting.story.state
    if is_formal(text):
        query: Query | None = Query((), setting.entries.formal(text))
    else:
        story = Story([], [], state, setting.story.legend)
        query = read_query(text, choices, read_topic(text, choices), story)
    if query is None:
        hint = "name people and things as above, or write it as in believe(Ann, at(key, ?))"
        raise InputError(f"the question {quoted(text)} was not understood", hint)
    for part in parts(query.whole):
        is_attitude = isinstance(part, Term) and part.name in ("believe", "know", "want", "feel")
        if is_attitude and part[1][0] not in state.agents:
            name = str(part[1][0])
            raise InputError(f"there is no agent {quoted(name)}", suggest(name, state.agents))
    return query
