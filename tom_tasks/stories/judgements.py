"""What the grammar cannot settle in a story, put to a language model as candidate readings."""

from tom_tasks.household.judgements import Score

_MOVEMENTS = """\
Ann took to her heels. So Ann has gone.
Bo scratched his head. So Bo is still there.
Cy put in an appearance. So Cy has arrived.
Ed said his farewells. So Ed has gone.
Flo burst onto the scene. So Flo has arrived.
Gus made a cup of tea. So Gus is still there.
"""
_MARGIN = 1.0  # nats: most sentences move no one, so a movement has to be clearly the best


def femininity(score: Score, name: str) -> float:
    """The log odds that a name goes with "she" rather than "he"."""
    she, he = score(f"{name} said that", (" she", " he"))
    return she - he


def movement(score: Score, predicate: str) -> str | None:
    """Whether a deed means "leave" or "arrive"."""
    readings = (" has gone.", " has arrived.", " is still there.")
    gone, arrived, stays = score(f"{_MOVEMENTS}Jo {predicate}. So Jo", readings)
    best, meaning = max((gone, "leave"), (arrived, "arrive"))
    return meaning if best > stays + _MARGIN else None
