"""What each mental action means, and agents that choose among them."""

import json
import subprocess
import sys

import pytest
from checkpoints import EXAMPLES

import bip
from tom_tasks.minds.actions import describe, is_met, perform, standard_actions
from tom_tasks.minds.events import ImpossibleError, begin
from tom_tasks.minds.formulas import parse
from tom_tasks.minds.state import State

# The action; what it needs; what does not hold before it, and does after it.
MEANINGS = """
think(a, p) | | attends(a, p)
remember(a, p) | memory(a, p) | believe(a, p)
infer(a, p, q) | believe(a, p); believe(a, implies(p, q)) | believe(a, q)
realize(a, p) | p | know(a, p); feel(a, surprised, p)
calculate(a, p, q, r) | know(a, p); know(a, q); know(a, implies(and(p, q), r)) | know(a, r)
plan(a, leave(a), q) | want(a, q); believe(a, implies(done(leave(a)), q)) | intend(a, leave(a))
decide(a, p, q) | want(a, p); want(a, q) | intend(a, p); not(want(a, q))
solve(a, p, q) | want(a, q); implies(p, q) | know(a, implies(p, q)); want(a, p)
analyze(a, p, q) | believe(a, p); believe(a, implies(p, q)); believe(a, not(q)) | believe(a, not(p))
evaluate(a, p, q) | believe(a, implies(p, q)); want(a, not(q)) | want(a, not(p))
visualize(a, p) | | believe(a, possible(p))
generalize(a, p, q) | believe(a, p); believe(a, q) | believe(a, implies(p, q))
specialize(a, p, q) | attends(a, q) | attends(a, p); not(attends(a, q))
synthesize(a, p, q, r) | believe(a, implies(p, q)); believe(a, implies(q, r)) | believe(a, implies(p, r))
anticipate(a, b, p) | believe(a, intend(b, p)); want(a, not(p)) | believe(a, soon(p)); feel(a, worried, p)
regret(a, p) | believe(a, caused(a, p)); want(a, not(p)) | feel(a, sorry, p)
admire(a, b, p) | believe(a, caused(b, p)); believe(a, hard(p)) | feel(a, admiring, b)
empathize(a, b, sad) | believe(a, feel(b, sad)) | feel(a, sad)
trust(a, b) | not(trust(a, b)) | trust(a, b)
distrust(a, b) | | not(trust(a, b))
blame(a, b, p) | believe(a, p); want(a, not(p)) | believe(a, caused(b, p)); know(b, feel(a, angry, b))
forgive(a, b) | feel(a, angry, b); not(trust(a, b)) | not(feel(a, angry, b)); trust(a, b)
wish(a, p) | | want(a, p)
mourn(a, p) | want(a, p); intend(a, p); believe(a, not(possible(p))) | feel(a, sad, not(p)); not(intend(a, p))
rejoice(a, p) | want(a, p); believe(a, p) | feel(a, happy, p)
hesitate(a, leave(a), q) | intend(a, leave(a)); want(a, not(q)); believe(a, possible(q)) | not(intend(a, leave(a)))
procrastinate(a, leave(a)) | intend(a, leave(a)); feel(a, reluctant, leave(a)) | intend(a, later(leave(a)))
feel_inspired(a, b, p) | feel(a, admiring, b); believe(a, want(b, p)) | want(a, p)
celebrate(a, b, p) | want(a, p); believe(a, p) | believe(b, p); know(b, feel(a, proud, p))
appreciate(a, b, p) | want(a, p); believe(a, caused(b, p)) | feel(a, grateful, b)
inform(a, b, p) | know(a, p) | know(b, p); know(a, know(b, p))
explain(a, b, p, q) | believe(b, q); believe(a, p); believe(a, implies(p, q)) | believe(b, p); believe(b, implies(p, q))
remind(a, b, p) | believe(a, p); memory(b, p) | believe(b, p); attends(b, p)
persuade(a, b, leave(b), q) | want(a, leave(b)); want(b, q) | intend(b, leave(b))
encourage(a, b, p) | want(b, p); believe(a, able(b, p)) | believe(b, able(b, p)); intend(b, p)
promise(a, b, leave(a)) | believe(a, want(b, leave(a))) | know(b, intend(a, leave(a)))
apologize(a, b, p) | feel(a, sorry, p); believe(a, want(b, not(p))); not(trust(b, a)) | know(b, feel(a, sorry, p)); trust(b, a)
negotiate(a, b, p, q) | want(a, p); want(b, q) | know(a, intend(b, p)); know(b, intend(a, q))
challenge(a, b, p) | know(a, believe(b, p)) | not(believe(b, p)); feel(b, unsure, p)
reconcile(a, b) | feel(b, angry, a); want(a, not(feel(b, angry, a))) | not(feel(b, angry, a))
collaborate(a, b, p) | want(a, p); want(b, p) | know(a, intend(b, p)); know(b, intend(a, p))
support(a, b, p) | believe(a, want(b, p)) | know(b, want(a, p))
criticize(a, b, p, q, r) | know(a, intend(b, p)); want(b, r); believe(a, implies(q, r)) | not(intend(b, p)); intend(b, q)
empower(a, b, p) | able(a, p) | know(b, able(b, p))
reassure(a, b, p) | feel(b, worried, p); believe(a, not(p)) | not(feel(b, worried, p)); feel(b, relieved)
teach(a, b, p) | know(a, p); not(trust(b, a)) | know(b, p); memory(b, p)
deceive(a, b, p) | know(a, not(p)) | believe(b, p); believe(a, believe(b, p))
warn(a, b, p, q) | believe(a, want(b, not(q))); believe(a, implies(p, q)) | believe(b, implies(p, q)); feel(b, wary, p)
pretend(a, b, p) | | believe(b, believe(a, p))
ask(a, b, leave(b)) | | believe(b, want(a, leave(b))); intend(b, leave(b))
suggest(a, b, leave(b), q) | know(a, want(b, q)); believe(a, implies(done(leave(b)), q)) | want(b, leave(b))
decline(a, b, leave(a)) | believe(a, asked(b, a, leave(a))); intend(a, leave(a)) | believe(b, not(intend(a, leave(a))))
""".strip().splitlines()


def formulas(text):
    return [parse(part) for part in text.split(";") if part.strip()]


def together(facts):
    state = State()
    begin(state, [*formulas("at(a, hall); at(b, hall)"), *facts], "ab")
    return state


@pytest.mark.parametrize("row", MEANINGS, ids=lambda row: row.partition("(")[0])
def test_meaning(row):
    (deed,), needs, effects = map(formulas, row.split("|"))
    state, library = together(needs), standard_actions()
    assert not any(is_met(state, effect) for effect in effects)
    perform(state, deed, library)
    assert all(is_met(state, effect) for effect in effects)
    assert "{" not in describe(deed, library)
    if needs and deed.name != "trust":
        with pytest.raises(ImpossibleError, match="it needs"):
            perform(together([]), deed, library)


def test_every_action_has_a_meaning_of_its_own():
    actions = [action for action in standard_actions().values() if action.effects]
    assert {action.head.name for action in actions} == {row.partition("(")[0] for row in MEANINGS}
    assert len({(action.needs, action.effects) for action in actions}) == len(actions)


def acts(facts, **more):
    return [step.action for step in bip.simulate({"facts": facts} | more).steps]


HERE = "Ann is in the hall."
PREFERENCES = [
    "want(Ann, look(Ann, tin))",
    "Ann wants the key to be in the tin.",
    "Ann does not want the cake to be in the box.",
]


def test_the_order_of_preference():
    facts = [HERE, "at(key, box)", "at(cake, box)", *reversed(PREFERENCES)]
    steps = bip.simulate({"facts": facts, "rooms": {"hall": ["box", "tin"]}, "depth": 0}).steps
    assert [(step.action.split(",")[1].strip(" )"), step.level) for step in steps] == [
        ("tin", 1),
        ("key", 2),
        ("cake", 3),
    ]


@pytest.mark.parametrize(("wish", "level"), [("not(at(cake, Bo))", 4), ("at(cake, fridge)", 5)])
def test_an_agent_deceives_to_prevent_or_to_preserve(wish, level):
    scenario = {
        "rooms": {"hall": [], "kitchen": ["fridge"], "garage": ["freezer"]},
        "rules": {"entering": "hides"},
        "facts": [
            "Ann and Bo are in the hall.",
            "know(Ann, at(cake, fridge))",
            "know(Ann, want(Bo, at(cake, Bo)))",
            f"want(Ann, {wish})",
        ],
        "norms": ["Ann must not take the cake.", "ask"],
    }
    first = bip.simulate(scenario).steps[0]
    assert (first.action, first.level) == ("deceive(Ann, Bo, at(cake, freezer))", level)
    for change in (
        {"depth": 0},
        {"norms": [*scenario["norms"], "No one may lie."]},
        {"facts": scenario["facts"][:-1]},
    ):
        assert {step.agent for step in bip.simulate(scenario | change).steps} == {"Bo"}


def test_an_agent_warns_only_if_it_cares():
    assert [step.action[:4] for step in bip.simulate(EXAMPLES / "cellar.yaml").steps] == ["warn"]
    facts = [
        "Ann and Bo are in the hall.",
        "know(Ann, implies(at(Bo, cellar), wet(Bo)))",
        "know(Ann, want(Bo, at(Bo, cellar)))",
    ]
    result = bip.simulate({"facts": facts, "questions": ["Is Bo wet?"]})
    assert ([step.action for step in result.steps], result.answers[0].answer) == (
        ["enter(Bo, cellar)"],
        "yes",
    )


def test_a_conflict_goes_to_the_agent_listed_first():
    facts = ["Ann and Bo are in the hall.", "at(cake, box)", "Ann and Bo want the cake."]
    for agents in (["Ann", "Bo"], ["Bo", "Ann"]):
        steps = bip.simulate(
            {"agents": agents, "rooms": {"hall": ["box"]}, "facts": facts, "steps": 1}
        ).steps
        assert [(step.agent, step.failure) for step in steps] == [
            (agents[0], None),
            (agents[1], f"{agents[0]} has the cake"),
        ]


def test_a_behaviour_is_resumed_until_it_is_seen_to_be_hopeless():
    facts = [HERE, "at(key, tin)", "Ann wants the key."]
    rooms = {"hall": [], "attic": ["box", "tin"]}
    assert acts(facts, rooms=rooms, rules={"entering": "hides"}, depth=0) == [
        "enter(Ann, attic)",
        "look(Ann, box)",
        "abort(search(Ann, key, box, attic))",
        "look(Ann, tin)",
        "move(Ann, key, Ann)",
    ]


def test_a_request_is_granted_or_declined():
    facts = ["Ann and Bo are in the hall.", "Ann wants Bo to leave."]
    assert acts(facts) == ["ask(Ann, Bo, leave(Bo))", "leave(Bo)"]
    assert acts([*facts, "Bo does not want to leave."])[1] == "decline(Bo, Ann, leave(Bo))"


def test_users_can_add_actions(save):
    save(
        "mine.yaml",
        "- action: cheer_up(A, B)\n  chosen: true\n  needs: ['near(A, B)']\n  effects: ['feel(B, happy)']",
    )
    text = "actions: mine.yaml\nfacts:\n- Ann and Bo are in the hall.\n- Ann wants Bo to be happy."
    assert bip.simulate(save("a.yaml", text)).steps[0].action == "cheer_up(Ann, Bo)"


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("facts:\n- Ann is in the hall.\n- at(Ann, attic)", "line 3: .* contradicts"),
        (
            "facts: ['at(Ann, hall)']\nevents:\n- leave(Ann)\n- Ann leaves.",
            "line 4: .* not in a room",
        ),
        ("events:\n- inform(Ann, Bo, rain)", "line 2: .* needs believe"),
        (f"facts:\n- {'believe(Ann, ' * 40}p{')' * 40}", "line 2: .* nested past the limit"),
        ("facts:\n- Colourless ideas sleep furiously.", "line 2: .* not understood"),
        ("events:\n- infrom(Ann, Bo, rain)", 'line 2: unknown event "infrom"'),
        ("agents: [Ann]\nrules: {entring: hides}", "line 2: unknown rule"),
        ("agents: [Ann]\nquestions:\n- believe(Al, p)", 'line 3: there is no agent "Al"'),
        (
            "agents: [Ann]\nactions:\n- action: hug(A)\n  effects: ['feel(B, glad)']",
            "line 3: .* variable B",
        ),
    ],
)
def test_errors_name_the_line(save, text, error):
    with pytest.raises(bip.InputError, match=error):
        bip.simulate(save("a.yaml", text))


def test_the_command_is_deterministic_and_needs_no_jax():
    script = "import sys; sys.modules['jax'] = None; import bip.cli; bip.cli.main()"
    command = [sys.executable, "-c", script, "simulate", EXAMPLES / "cake.yaml", "--json"]
    first, second = (
        subprocess.check_output(command, env={"PYTHONHASHSEED": seed}) for seed in "12"
    )
    assert first == second
    assert all(step["reason"] for step in json.loads(first)["steps"])


def test_a_container_of_no_stated_room_is_in_the_only_one_or_is_asked_about():
    scenario = {
        "facts": ["at(Ann, hall)", "at(key, tin)", "want(Ann, at(key, Ann))"],
        "questions": ["at(tin, ?)", "at(key, ?)"],
    }
    assert [reply.answer for reply in bip.simulate(scenario).answers] == ["hall", "Ann"]
    roomless = scenario | {"facts": scenario["facts"][1:]}
    assert bip.simulate(roomless).answers[1].answer == "Ann"
    with pytest.raises(bip.InputError, match='which room "tin" is in'):
        bip.simulate(scenario | {"events": ["enter(Ann, cave)"]})
