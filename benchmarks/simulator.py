"""The mental simulator's speed: reading and answering ToMi's test part, and one deep question."""

import random
from functools import partial

from common import local_data, parser, report, timed

import bip
from tom_tasks.minds.events import apply, begin
from tom_tasks.minds.formulas import Formula, Term, term
from tom_tasks.minds.questions import answer
from tom_tasks.minds.state import State

AGENTS = [f"Agent{number}" for number in range(10)]
ROOMS, BOXES = ["hall", "study", "attic"], [f"box{number}" for number in range(4)]


def history(length: int) -> list[Term]:
    """The first agent leaves at once, so a question through it goes back over every change."""
    draw, rooms = random.Random(0), dict.fromkeys(AGENTS[1:], "hall")
    events = [term("leave", AGENTS[0])]
    while len(events) < length:
        agent, other = draw.sample(AGENTS[1:], 2)
        if (chance := draw.random()) < 0.5 and rooms[agent] == "hall":
            events.append(term("move", agent, "key", draw.choice(BOXES)))
        elif chance < 0.2:
            events.append(term("tell", agent, other, term("at", "key", draw.choice(BOXES))))
        else:
            rooms[agent] = draw.choice([room for room in ROOMS if room != rooms[agent]])
            events.append(term("enter", agent, rooms[agent]))
    return events


def simulate(events: list[Term]) -> State:
    state = State()
    in_hall = [term("at", name, "hall") for name in (*AGENTS, *BOXES)]
    begin(state, [*in_hall, term("at", "key", BOXES[0])], AGENTS)
    for event in events:
        apply(state, event)
    return state


def deep_question(length: int) -> tuple[float, float]:
    """Milliseconds to take in the events, and to answer: the best of five."""
    events = history(length)
    question: Formula = term("at", "key", "?")
    for agent in AGENTS[:4]:
        question = term("believe", agent, question)
    runs = [timed(partial(simulate, events)) for _ in range(5)]
    answers = [timed(partial(answer, state, question)) for _, state in runs]
    assert answers[0][1].answer == BOXES[0]
    return 1000 * min(run[0] for run in runs), 1000 * min(run[0] for run in answers)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--data", default=local_data("tomi"), help="else it is downloaded")
    options = arguments.parse_args()
    items = bip.load_items("tomi", data=options.data, split="test")
    seconds, audit = timed(partial(bip.audit, items))
    short, long = deep_question(1_000), deep_question(10_000)
    figures = {
        "tomi_questions": audit.answered,
        "tomi_seconds": seconds,
        "order4_ms": short[1],
        "order4_with_events_ms": sum(short),
        "growth_for_10x_events": sum(long) / sum(short),
    }
    report(figures, options.json)


if __name__ == "__main__":
    main()
