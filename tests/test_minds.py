"""Nested beliefs on demand, against a model that stores every one of them."""

import random
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bip
from tom_tasks.language.rendering import sentence
from tom_tasks.minds.events import apply, begin
from tom_tasks.minds.formulas import parse, term, written
from tom_tasks.minds.questions import answer
from tom_tasks.minds.rules import Rules
from tom_tasks.minds.state import State
from tom_tasks.stories.entries import Entries, legend_of

AGENTS, BOXES = ("Ann", "Bo", "Cy"), ("box", "tin", "jar")
CHAINS = [c for n in (1, 2, 3) for c in product(AGENTS, repeat=n) if all(map(str.__ne__, c, c[1:]))]
KEY = term("at", "key")


class Eager:
    """One room. Only an agent itself knows that it spies, or that it is distracted."""

    def __init__(self, reveals):
        self.beliefs, self.truth, self.reveals = dict.fromkeys(CHAINS, "box"), "box", reveals
        self.inside, self.spies, self.distracted = set(AGENTS), set(), set()

    def show(self):
        for chain in CHAINS:
            first, rest = chain[0], chain[1:]
            sees = first in self.spies or first in self.inside - self.distracted
            if sees and self.inside.issuperset(rest):
                self.beliefs[chain] = self.truth

    def tell(self, speaker, hearer, box):
        for chain in CHAINS:
            if (
                set(chain) <= {speaker, hearer}
                and chain != (speaker,)
                and chain[0] not in self.distracted
            ):
                self.beliefs[chain] = box

    def step(self, draw):
        agent, other = draw.sample(AGENTS, 2)
        box, chance = draw.choice(BOXES), draw.random()
        if agent in self.distracted:
            self.distracted.remove(agent)
            return term("attend", agent)
        if chance < 0.15 and other not in self.distracted:
            self.tell(agent, other, box)
            return term("tell", agent, other, term("at", "key", box))
        if agent not in self.inside:
            if chance < 0.5:
                self.spies.add(agent)
                return term("watch", agent, "hall")
            self.inside.add(agent)
            self.spies.discard(agent)
            if self.reveals:
                self.show()
            return term("enter", agent, "hall")
        if chance < 0.6:
            self.truth = box
            self.show()
            return term("move", agent, "key", box)
        if chance < 0.7:
            self.distracted.add(agent)
            return term("distract", agent)
        self.inside.remove(agent)
        return term("leave", agent)


def started(entering):
    state = State(Rules(entering=entering, trust="everyone"))
    facts = [term("common", term("at", name, "hall")) for name in (*AGENTS, *BOXES)]
    begin(state, [*facts, term("common", term("at", "key", "box"))], AGENTS)
    return state


@pytest.mark.parametrize("entering", ["reveals", "hides"])
@pytest.mark.parametrize("seed", range(40))
def test_lazy_beliefs_equal_eager_ones(entering, seed):
    state, eager, draw = started(entering), Eager(entering == "reveals"), random.Random(seed)
    for _ in range(30):
        apply(state, eager.step(draw))
        assert {chain: state.value(chain, KEY) for chain in CHAINS} == eager.beliefs
        assert state.value((), KEY) == eager.truth


@pytest.mark.parametrize("seed", range(40))
def test_what_an_agent_cannot_perceive_changes_none_of_its_beliefs(seed):
    state, eager, draw = started("reveals"), Eager(True), random.Random(seed)
    for _ in range(30):
        blind = (set(AGENTS) - eager.inside - eager.spies) | eager.distracted
        event = eager.step(draw)
        views = [c for c in CHAINS if c[0] in blind and c[0] not in event.args]
        keys = [KEY, *(term("at", agent) for agent in AGENTS)]
        before = [state.value(chain, key) for chain in views for key in keys]
        apply(state, event)
        assert [state.value(chain, key) for chain in views for key in keys] == before


def answers(events, *questions, facts=("Ann and Bo are in the hall.",), **more):
    scenario = {"facts": list(facts), "events": events, "questions": questions, "steps": 0}
    return [reply.answer for reply in bip.simulate(scenario | more).answers]


def test_ignorance_is_not_false_belief():
    events = ["leave(Bo)", "move(Ann, key, box)"]
    asked = "look(Bo, key)", "believe(Bo, at(key, box))", "believe(Bo, not(at(key, box)))"
    assert answers(events, *asked) == ["unknown", "no", "no"]


def test_each_kind_of_question():
    events = ["move(Ann, key, box)", "move(Ann, key, tin)", "leave(Bo)", "move(Ann, key, jar)"]
    expected = {
        "Where is the key?": "jar",
        "Where was the key at first?": "box",
        "Where was the key before Ann moved it to the jar?": "tin",
        "Does Bo know where the key is?": "no",
        "Where does Ann think Bo thinks Ann believes the key is?": "tin",
        "Where will Bo look for the key?": "tin",
        "How does Bo feel?": "happy",
        "What does Bo want?": "at(key, tin)",
    }
    facts = ("Ann and Bo are in the hall.", "Bo wants the key to be in the tin.")
    assert answers(events, *expected, facts=facts) == list(expected.values())


def test_an_answer_names_its_source_and_what_was_missed():
    state = started("hides")
    for event in ("move(Ann, key, tin)", "leave(Bo)", "move(Ann, key, jar)"):
        apply(state, parse(event))
    assert answer(state, parse("look(Bo, key)")) == ("tin", ((1, "source"), (3, "missed")))


@pytest.mark.parametrize(
    ("knows", "is_faux_pas"), [([], "yes"), (["know(Bo, want(Ann, not(know(Cy, party))))"], "no")]
)
def test_a_faux_pas_is_unwitting(knows, is_faux_pas):
    facts = [
        "Ann, Bo and Cy are in the hall.",
        "know(Bo, party)",
        "want(Ann, not(know(Cy, party)))",
    ]
    assert answers(["tell(Bo, Cy, party)"], "faux_pas(1)", facts=facts + knows) == [is_faux_pas]


@pytest.mark.parametrize(
    ("trust", "believed"), [("unless seen", "box"), ("everyone", "tin"), ("no one", "box")]
)
def test_rules_of_trust(trust, believed):
    events = ["move(Ann, key, box)", "lie(Ann, Bo, at(key, tin))"]
    assert answers(events, "look(Bo, key)", rules={"trust": trust}) == [believed]


@pytest.mark.parametrize(("claims", "expected"), [("shared", "tin"), ("pairwise", "unknown")])
def test_what_one_hearer_makes_of_another(claims, expected):
    facts, events = ["Ann, Bo and Cy are in the hall."], ["announce(Ann, at(key, tin))"]
    found = answers(events, "believe(Bo, look(Cy, key))", facts=facts, rules={"claims": claims})
    assert found == [expected]


def test_a_camera_sees_but_does_not_hear():
    events = ["leave(Bo)", "camera(Bo, hall)", "move(Ann, key, box)", "chat(Ann, holidays)"]
    asked = "look(Bo, key)", "believe(Ann, look(Bo, key))", "know(Bo, discussed(holidays))"
    assert answers(events, *asked) == ["box", "unknown", "no"]


agents = st.sampled_from(AGENTS)
atoms = st.builds(term, st.just("at"), st.just("key"), st.sampled_from(BOXES))
formulas = st.recursive(
    atoms
    | st.builds(term, st.just("not"), atoms)
    | st.builds(term, st.just("trust"), agents, agents),
    lambda inner: st.builds(
        term, st.sampled_from(["believe", "know", "want", "intend"]), agents, inner
    ),
    max_leaves=4,
)


@given(formulas)
def test_a_formula_survives_being_written_and_put_in_english(formula):
    assert parse(written(formula)) == formula
    english = sentence(formula)
    assert Entries(legend_of([english], AGENTS, [])).facts(english) == [formula]
