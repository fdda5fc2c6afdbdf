"""A story as one agent knows it, and the world as a chain of agents sees it."""

from tom_tasks.language.rendering import noun, sentence
from tom_tasks.minds.facts import Chain
from tom_tasks.minds.formulas import BLANK, Formula, Term, negated, term
from tom_tasks.minds.state import State
from tom_tasks.stories.reading import Story
from tom_tasks.stories.solving import Solution


def known_sentences(story: Story, agent: str | None) -> list[tuple[str, bool]]:
    """A sentence with no event of its own goes with the one before it."""
    reached = story.state.times_reaching((agent,)) if agent else None
    known, is_known = [], True
    for told in story.sentences:
        if reached is not None and told.times:
            is_known = told.times[-1] in reached or not reached.isdisjoint(
                _deeds(story, told.times)
            )
        known.append((told.text, is_known))
    return known


def _deeds(story: Story, times: range) -> list[int]:
    staged = ("assume", "enter", "leave")
    return [time for time in times if story.state.log[time - 1].name not in staged]


def view_facts(state: State, chain: Chain) -> list[Formula]:
    """Where things are, and how they stand, in a view. People's whereabouts are left out."""
    facts: list[Formula] = []
    rooms = {state.room_of(thing) for thing in state.things}
    for key in state.known_keys():
        value, about = state.value(chain, key), key.args[0]
        if (
            value is None
            or about in state.agents
            or (key.name == "at" and value in rooms and _holds_things(state, about))
        ):
            continue
        if not isinstance(value, bool):
            facts.append(Term(key.name, (*key.args, value)))
        elif len(key.args) == 1 and isinstance(about, str) and key.name != "hidden":
            facts.append(key if value else negated(key))
    return facts


def _holds_things(state: State, place: Formula) -> bool:
    keys = state.known_keys("at")
    return any(change.value == place for key in keys for change in state.changes((), key))


def view_problem(solution: Solution, question: str) -> tuple[str, str]:
    """A story and a question with no one's mind in them, where the query allows that."""
    state, (chain, formula, _) = solution.story.state, solution.query
    if isinstance(formula, Term) and formula.name == "before":
        state, formula = state.imagine(before=int(str(formula.args[0]))), formula.args[1]
    if not (
        isinstance(formula, Term) and formula.name in ("at", "state") and BLANK in formula.args
    ):
        return " ".join(told.text for told in solution.story.sentences), question
    facts = view_facts(state, chain) or [term("at", formula.args[0], "an unknown place")]
    asked = f"Where is {noun(formula.args[0])}?" if formula.name == "at" else "Which is it?"
    return " ".join(map(sentence, facts)), asked
