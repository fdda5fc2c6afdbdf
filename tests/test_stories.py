"""Reading everyday English, and the methods that build on the reading."""

import json
from pathlib import Path

import pytest

import bip
from bip.scoring import log_probs
from tom_tasks.stories.reading import read_story

DEV = Path(__file__).parents[1] / "benchmarks" / "data" / "nested_dev.jsonl"
OPENING = "Mia and Tom are in the kitchen. The cookie is in the jar."
MOVE = "Mia moves the cookie to the tin."
SALLY = "Sally puts her ball in the basket and leaves. Anne moves it to the box. Sally comes back."
WHERE, PLACES = "Where will Sally look for her ball?", ["the basket", "the box"]


def no_model():
    raise AssertionError("the language model was loaded")


@pytest.mark.parametrize(
    ("middle", "toms", "mias_guess"),
    [
        (MOVE, "tin", "tin"),
        (f"Tom tiptoed out. {MOVE}", "jar", "jar"),
        (f"Tom leaves the kitchen. {MOVE} Tom enters the kitchen.", "tin", "tin"),
        (f"Tom leaves. {MOVE} Tom comes back.", "jar", "jar"),
        ("While Tom is at work, the cookie is conveyed by Mia into the tin.", "jar", "jar"),
        (f"Tom falls asleep. {MOVE}", "jar", "jar"),
        (f"Tom starts his rounds. {MOVE}", "jar", "jar"),
        (f"A taxi takes Tom to the station. {MOVE}", "jar", "jar"),
        (f"Mia asks Tom to close his eyes. {MOVE}", "jar", "jar"),
        (f"Tom pours himself a coffee. {MOVE}", "tin", "tin"),
        (f"Tom starts his rounds. {MOVE} Tom walks in just as she does it.", "tin", "tin"),
        (f"Tom leaves. {MOVE} In fact Tom saw it all on his phone, unknown to Mia.", "tin", "jar"),
        (f"Tom goes home. {MOVE} Mia texts Tom, but he never gets the message.", "jar", "tin"),
        (
            f"{MOVE} Tom got distracted and did not notice, without anyone noticing the lapse.",
            "jar",
            "tin",
        ),
        (
            f"Tom steps out. {MOVE} She doesn't know that Tom is peeking through the window.",
            "tin",
            "jar",
        ),
        (f"Tom steps out. {MOVE} Unknown to Mia, Tom was watching on a camera.", "tin", "jar"),
        (f'Tom goes home. {MOVE} "It\'s in the tin now," Mia texts Tom.', "tin", "tin"),
        (f"Tom goes home. {MOVE} Mia phones Tom to say where it is.", "tin", "tin"),
        (f"Tom goes home. {MOVE} Mia meant to tell Tom, but forgot.", "jar", "jar"),
        ("Tom goes home. Mia tells Tom that the cookie is in the tin.", "tin", "tin"),
    ],
)
@pytest.mark.filterwarnings("ignore:this sentence was not read")
def test_who_knows_what(middle, toms, mias_guess):
    story = f"{OPENING} {middle}"
    questions = [
        "Where does Tom think the cookie is?",
        "Where does Mia think Tom will look for the cookie?",
    ]
    items = [
        bip.Item(story=story, question=q, choices=["jar", "tin"], answer=a)
        for q, a in zip(questions, (toms, mias_guess), strict=True)
    ]
    audit = bip.audit(items)
    assert (audit.answered, audit.disputed) == (2, [])


@pytest.mark.parametrize("thing", ["audit report", "old letters", "flash drive"])
def test_a_story_is_read_without_a_question_to_name_its_thing(thing):
    story = f"Mia and Tom stowed the {thing} in the jar. Tom left. Mia slid it into a tin."
    story += f" The {thing} lay in the tin."
    run = bip.simulate({"story": story, "steps": 0})
    answers = [run.ask(f"Where will {who} look for the {thing}?").answer for who in ("Tom", "Mia")]
    assert answers == ["jar", "tin"]


def test_the_development_stories():
    audit = bip.audit(DEV)
    assert (audit.answered - len(audit.disputed)) / audit.n > 0.88


def test_auto_says_what_it_used_and_why_and_its_reading_can_be_corrected():
    answer = bip.ask(SALLY, WHERE, PLACES, model=no_model)
    assert (answer.answer, answer.method) == ("the basket", "simulator")
    assert answer.because[-1] == "missed: Anne moves it to the box."
    assert bip.simulate(answer.scenario).answers[0].answer == "basket"
    answer.scenario["events"].remove("leave(Sally)")
    assert bip.simulate(answer.scenario).answers[0].answer == "box"
    assert (
        bip.ask(SALLY, WHERE, PLACES, rules=["entering: reveals"], model=no_model).answer
        == "the box"
    )


def test_an_unread_sentence_is_reported():
    with pytest.warns(UserWarning, match='not read: "Zebras abound'):
        bip.ask(
            f"Zebras abound in these parts at this time of year. {SALLY}",
            WHERE,
            PLACES,
            model=no_model,
        )


@pytest.mark.parametrize(
    ("favourite", "events"), [(" has gone.", ["leave(Tom)"]), (" is still there.", [])]
)
def test_the_model_chooses_among_readings_of_unknown_words(favourite, events):
    def score(_, readings):
        return [0.0 if reading == favourite else -5.0 for reading in readings]

    story = read_story(
        f"{OPENING} Tom skedaddled at once.",
        score=score,
    )
    assert list(map(str, story.events_of(story.sentences[-1]))) == events


@pytest.mark.parametrize(
    ("method", "shown"),
    [
        (
            "simtom",
            f"Sally puts her ball in the basket and leaves. Sally comes back.\nQuestion: {WHERE}",
        ),
        ("symbolic", "The ball is in the basket.\nQuestion: Where is the ball?"),
    ],
)
def test_what_simtom_and_symbolic_show_the_model(tiny, method, shown):
    answer = bip.ask(SALLY, WHERE, PLACES, method=method, model=tiny)
    basket, box = log_probs(tiny, [(f"{shown}\nAnswer:", f" {place}") for place in PLACES])
    odds = answer.probabilities["the basket"] / answer.probabilities["the box"]
    assert (answer.method, odds) == (method, pytest.approx(2.718281828 ** (basket - box), rel=1e-3))


def test_a_deed_outranks_the_simulators_default(tiny):
    story = f"{SALLY} Sally heads straight for the box."
    assert (
        bip.ask(story, "Where does Sally think the ball is?", PLACES, model=tiny).method
        == "inverse"
    )


@pytest.mark.parametrize(
    ("ending", "believed"), [("sees the smoke", 1), ("does not see the smoke", 0)]
)
def test_noticing_decides_a_belief(smol, ending, believed):
    story = f"Ravi is a baker. Ravi has fresh loaves in the oven. A fault makes them burn to a crisp. Ravi {ending}."
    choices = [
        "Ravi believes the loaves are fresh.",
        "Ravi believes the loaves are burnt to a crisp.",
    ]
    answer = bip.ask(story, "What does Ravi believe?", choices, model=smol)
    assert answer.answer == choices[believed]
    assert answer.because == [f"P(Ravi noticed) = {(0.01, 0.99)[believed]}"]


TALK = """Ada: Hello, you two.
Ben: Hi Ada. Hi Cleo.
Cleo: My hobby is pottery. Sorry, I have to go now.
Ada: Bye.
Ben: See you.
Ada: I adopted a greyhound called Comet.
Ben: How lovely.
Ada: He sleeps all day.
Ben: Lucky him.
Cleo: I'm back. What a queue."""


@pytest.mark.parametrize(("who", "right"), [("Cleo", 1), ("Ben", 0)])
def test_only_those_present_know_what_was_said(who, right):
    choices = [
        f"{who} believes that Ada adopted a greyhound called Comet.",
        f"{who} is unaware of it.",
    ]
    answer = bip.ask(TALK, f"What does {who} believe about Ada's pet?", choices, model=no_model)
    assert (answer.answer, answer.method) == (choices[right], "presence")


@pytest.mark.parametrize(("found_in", "stance"), [("fridge", "help"), ("oven", "hinder")])
def test_a_false_pointer_shows_a_wish_to_hinder(found_in, stance):
    story = f'Al asked, "Where is the jam?" Bea said, "I saw the jam inside the fridge." Al walked to the {found_in} and grabbed the jam.'
    choices = [f"Bea was trying to {verb} Al" for verb in ("help", "hinder")] + [
        "Bea was indifferent"
    ]
    assert stance in bip.ask(story, "Which is most likely?", choices, model=no_model).answer
    assert stance not in bip.ask(story, "Which is least likely?", choices, model=no_model).answer


def test_tomi_is_disputed_only_where_its_labels_are_suspect(public_data):
    folder = public_data("tomi")
    audit = bip.audit(bip.load_items("tomi", data=folder, split="test"))
    suspect = {
        f"test-{index}" for index in json.loads((folder / "suspect_test_indices.json").read_text())
    }
    assert (audit.n, audit.answered) == (5994, 5994)
    assert len({dispute.id for dispute in audit.disputed} - suspect) <= 0.01 * (
        audit.n - len(suspect)
    )


def test_hitom_by_the_grammar_alone(public_data):
    items = bip.load_items("hitom", data=public_data("hitom"), split="dev")
    result = bip.evaluate(items, model=no_model)
    assert (result.n, list(result.groups)) == (300, [f"order{n}" for n in range(5)])
    assert result.accuracy >= 0.95


@pytest.mark.parametrize(
    ("percept", "method"), [("", "direct"), (" Ann does not notice the leak.", "inverse")]
)
def test_whether_someone_noticed_is_left_to_the_model_if_the_story_is_silent(tiny, percept, method):
    story = f"The bottle has a leak in it. Ann picks it up and walks to the till.{percept}"
    answer = bip.ask(story, "Is Ann aware that the bottle leaks?", ["Yes", "No"], model=tiny)
    assert answer.method == method
