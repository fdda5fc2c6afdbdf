"""Reading prose: sentences, questions, and what an agent did and missed."""

import pytest

from tom_tasks.language.perspective import read_perspective
from tom_tasks.language.questions import read_question
from tom_tasks.language.sentences import split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Osei paid $3.50 for it.", "She left."],
        ['"Stop! Come back," he said.', "Nobody did..."],
        ["It shuts at 6 p.m. on Fridays.", "Bo ran."],
        ["it rained.", "bo ran"],
        ["Ana: Hi. Is it open?", "Bo: No. It shut at six."],
    ],
)
def test_sentences(sentences):
    assert split_sentences("\r\n".join(sentences)) == sentences


def test_a_wrapped_line_is_not_a_sentence_end():
    assert split_sentences("Bo opened the\ndoor.  He left.") == ["Bo opened the door.", "He left."]


@pytest.mark.parametrize(
    ("question", "choices", "agent", "topic", "first"),
    [
        ("Where does Ana think the key is?", ["in the drawer", "in her coat"], "Ana", "belief", "Ana thinks the key is in the drawer."),
        ("What did the nurse believe?", ["It was empty.", "It was full."], "the nurse", "belief", "The nurse thought it was empty."),
        ("Does Bo think the shop is open?", ["No", "Yes"], "Bo", "belief", "Bo thinks the shop is not open."),
        ("Which is true?", ["Élise believes it's late.", "Élise believes it's early."], "Élise", "belief", "Élise believes it's late."),
        ("What is Mr. Wu trying to do?", ["catch a bus", "find a shop"], "Mr. Wu", "goal", "Mr. Wu is trying to catch a bus."),
        ("Why did she go out?", ["to buy milk", "to see Bo"], "she", "goal", "She wants to buy milk."),
        ("Jo is assuming that...", ["Her wife is out.", "Her wife is in."], "Jo", "belief", "Jo is assuming that her wife is out."),
        ("What's Sam's aim?", ["To rest", "To win"], "Sam", "goal", "Sam wants to rest."),
        ("What does Huw intend to sell?", ["Wool", "Meat"], "Huw", "goal", "Huw intends to sell wool."),
        ("What will Bo do?", ["Bo will run.", "Bo will hide."], "Bo", "action", "Bo will run."),
    ],
)  # fmt: skip
def test_a_choice_becomes_a_statement(question, choices, agent, topic, first):
    read = read_question(question, choices)
    assert (read.agent, read.topic, read.statements[0]) == (agent, topic, first)


@pytest.mark.parametrize(
    ("agent", "story"),
    [
        ("Ana", {"Ana put her key in a drawer.": "background", "Bo secretly moved it.": "missed", "Ana came home.": "action", "She opened the drawer.": "action"}),
        ("Ana", {"Ana is cooking.": "background", "The gas runs out.": "missed", "Ana does not notice.": "missed"}),
        ("Ana", {"Ana is cooking.": "background", "The gas runs out.": "background", "Ana sees the flame die.": "background"}),
        ("Ana", {"It was noon.": "background", "Ana took a coat.": "action", "She didn't know it was warm.": "missed"}),
        ("Ana", {"Ana was walking.": "background", "She saw the queue and turned back.": "action", "The shop shut.": "afterwards"}),
        ("he", {"Bo has a cat.": "background", "Unknown to him, it is in the shed.": "missed", "He calls up the stairs.": "action"}),
        ("Bo", {"Bo is cooking.": "background", "Bo accidentally adds salt.": "background", "Bo starts again.": "action"}),
        ("Bo", {"Ana: Lunch?": "background", "Bo: I've just eaten.": "action", "Ana: Pity.": "afterwards"}),
        ("the owner", {"A shop was empty.": "background", "The shutters came down early.": "action"}),
        ("Sally", {"Sally puts her marble in the basket and leaves the room.": "background", "Anne moves it to the box.": "missed", "Sally comes back.": "background"}),
        ("Bo", {"The party is dull.": "background", "Bo yawns and leaves.": "action"}),
        ("she", {"Each floor has its use.": "background", "A student takes the lift down.": "action"}),
        ("Bo", {"Bo runs for the platform.": "action"}),
    ],
)  # fmt: skip
def test_each_sentence_gets_its_role(agent, story):
    assert {s.text: s.role for s in read_perspective("\n".join(story), agent)} == story
