"""From initial states of mind to what the agents do, and why. It needs no language model."""

import warnings
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from bip.plots.tables import Table, as_html, as_text
from tom_tasks.errors import InputError, quoted
from tom_tasks.files import Record, read_records
from tom_tasks.language.rendering import clause, wish
from tom_tasks.language.sentences import as_sentence
from tom_tasks.minds.actions import describe
from tom_tasks.minds.choosing import MAX_IMAGINED_STEPS, Deliberation, Ongoing, Turn, carried_on
from tom_tasks.minds.formulas import Formula, Term, written
from tom_tasks.minds.options import Society
from tom_tasks.minds.questions import answer
from tom_tasks.stories.scripts import Script, Setting, naming, query_of, set_up
from tom_tasks.stories.staging import is_layout

_REASONS = {
    1: "{agent} means {wish}",
    2: "{agent} wants {wish}",
    3: "{agent} wants {wish} any longer",
    4: "{agent} wants {wish}, and foresees a risk of it",
    5: "{agent} wants {wish}, and foresees that it may not last",
}


@dataclass(frozen=True)
class Step:
    """One agent's action. `level` is its rank in the order of preference, from 1 to 5."""

    step: int
    agent: str
    action: str
    text: str
    reason: str
    level: int | None
    failure: str | None


@dataclass(frozen=True)
class Reply:
    question: str
    formula: str
    answer: str
    because: list[str]


@dataclass(frozen=True, repr=False)
class Simulation:
    """The `events` that were given, the `steps` that agents chose, and `answers` at the end."""

    events: list[str]
    steps: list[Step]
    answers: list[Reply]
    _setting: Setting

    def ask(self, question: str) -> Reply:
        """In English or as a formula."""
        return reply_to(question, self._setting)

    def to_dict(self) -> dict[str, Any]:
        """What `bip simulate --json` prints."""
        story = self._setting.story
        return {
            "steps": list(map(asdict, self.steps)),
            "events": self.events,
            "answers": list(map(asdict, self.answers)),
            "reading": [{"text": s.text, "role": story.role(s)} for s in story.sentences],
        }

    def __repr__(self) -> str:
        return as_text(self._tables()) or "Nothing happens: no one has anything to gain."

    def _repr_html_(self) -> str:
        return as_html(self._tables())

    def _tables(self) -> list[Table]:
        steps = [(str(s.step), s.text, s.reason) for s in self.steps]
        answers = [(r.question, r.answer, "\n".join(r.because)) for r in self.answers]
        tables = [
            Table(("given",), [(event,) for event in self.events]),
            Table(("step", "action", "reason"), steps, (0,)),
            Table(("question", "answer", "because"), answers),
        ]
        return [table for table in tables if table.rows]


def simulate(
    scenario: Mapping[str, Any] | str | Path, *, steps: int | None = None, depth: int | None = None
) -> Simulation:
    """Run a scenario, given as a mapping or a file, until no one has a reason to act.

    `steps` and `depth` replace the scenario's own: the most steps to run, and how deeply each
    agent simulates the others.
    """
    record = _record(scenario)
    given = {"steps": steps, "depth": depth}
    limits = Record(given).validate(Script)
    setting = set_up(record)
    story, society = setting.story, setting.society
    for sentence in (s for s in story.sentences if not s.is_read):
        warnings.warn(f"this sentence was not read: {quoted(sentence.text)}", stacklevel=1)
    events = [
        as_sentence(describe(event, society.library))
        for event in story.state.log
        if not is_layout(event)
    ]
    script = setting.script
    taken, _ = run_steps(
        setting,
        script.steps if steps is None else limits.steps,
        script.depth if depth is None else limits.depth,
    )
    answers = []
    for index, question in enumerate(script.questions):
        with naming(record, ("questions", index)):
            answers.append(reply_to(question, setting))
    return Simulation(events, taken, answers, setting)


def run_steps(
    setting: Setting, steps: int, depth: int, budget: int = MAX_IMAGINED_STEPS
) -> tuple[list[Step], list[int]]:
    """What was done, and the number of each step's last event."""
    deliberation, state = Deliberation(setting.society, budget), setting.story.state
    taken, times = [], []
    ongoing: Ongoing = {}
    for number in range(1, steps + 1):
        turns = deliberation.step(state, ongoing, depth)
        if not (told := [step for turn in turns for step in _told(number, turn, setting.society)]):
            break
        taken += told
        times.append(len(state.log))
        ongoing = carried_on(turns)
    return taken, times


def _record(scenario: Mapping[str, Any] | str | Path) -> Record:
    if isinstance(scenario, Mapping):
        return Record(scenario)
    lists = ("agents", "facts", "events", "norms", "questions", "rooms", "rules")
    record, *others = read_records(Path(scenario).expanduser(), Script.model_fields, lists)
    if others:
        raise InputError("there is more than one scenario", "keep one", place=others[0].place())
    return record


def _told(number: int, turn: Turn, society: Society) -> list[Step]:
    def words(formula: Formula) -> str:
        if isinstance(formula, Term) and society.is_deed(formula):
            return describe(formula, society.library)
        return clause(formula)

    told = []
    if turn.aborted:
        text = as_sentence(
            f"{turn.agent} drops the plan {wish(turn.agent, turn.aborted, words(turn.aborted))}"
        )
        reason = f"{turn.agent} no longer expects it to work, or sees a better way."
        told.append(Step(number, turn.agent, f"abort({turn.aborted})", text, reason, None, None))
    if choice := turn.choice:
        deed, whole = choice.option.steps[0], choice.option.deed
        wished = wish(turn.agent, choice.aim, words(choice.aim))
        reason = _REASONS[choice.level].format(agent=turn.agent, wish=wished)
        reason += f", so {words(whole)}" * (whole != deed)
        text = words(deed)
        if turn.failure:
            text = f"{turn.agent} tries {wish(turn.agent, deed, text)}, but {turn.failure}"
        sentences = as_sentence(text), as_sentence(reason)
        told.append(Step(number, turn.agent, written(deed), *sentences, choice.level, turn.failure))
    return told


def reply_to(question: str, setting: Setting) -> Reply:
    query, state = query_of(question, setting), setting.story.state
    finding = answer(state, query.formula, query.chain)
    because = [
        f"{role}: {describe(state.log[time - 1], setting.society.library) if time else 'the start'}"
        for time, role in finding.reasons
    ]
    return Reply(question, written(query.whole), finding.answer, because)
