"""Inverse planning on a story of someone who searches a home."""

import warnings
from functools import lru_cache
from typing import Any

import numpy as np

from bip.inference import EpisodePosterior
from bip.models.errors import ModelError
from bip.models.lm.language_model import ModelSource, as_model
from bip.models.worlds.household import Household, coarse_beliefs
from bip.models.worlds.minds import Claim, Thinks
from bip.models.worlds.world import Episode
from bip.plans import Plan
from bip.reasoning.answer import Answer
from bip.scenarios.episodes import plan_episode
from bip.scenarios.parameters import Behaviour
from bip.scoring import log_probs
from tom_tasks.datasets import Problem
from tom_tasks.errors import quoted
from tom_tasks.household import claims
from tom_tasks.household.judgements import Score
from tom_tasks.household.reading import UNREAD, Reading


def scorer(model: ModelSource) -> Score:
    @lru_cache(maxsize=4096)
    def score(context: str, options: tuple[str, ...]) -> list[float]:
        return log_probs(as_model(model), [(context, option) for option in options]).tolist()

    return score


def plan_household(
    problem: Problem, reading: Reading, acting: Behaviour, model: ModelSource
) -> Plan[Answer]:
    for sentence in reading.sentences:
        if sentence.role == UNREAD:
            warnings.warn(f"this sentence was not read: {quoted(sentence.text)}", stacklevel=1)
    scenario: dict[str, Any] = reading.scenario | {"goals": _goals(reading)}
    world = Household(scenario["rooms"], start=scenario["start"], goals=scenario["goals"])
    if acting.policy.share:  # a language model scores each mind apart, so it gets few
        asked = (*reading.query.supposed, *reading.query.claims)
        named = dict.fromkeys(
            c[1] for c in asked if isinstance(c, claims.Expects) and c[1] in world.places
        )
        scenario["beliefs"] = coarse_beliefs(world.places, list(named))
        world = Household(**{key: scenario[key] for key in ("rooms", "start", "goals", "beliefs")})
    episode = Episode(world, scenario["actions"])

    def answer(posterior: EpisodePosterior) -> Answer:
        step = len(episode.actions) - reading.is_pending
        for claim in reading.query.supposed:
            try:
                posterior = posterior.given(_as_claim(claim), step=step)
            except ModelError:
                message = f"what the question supposes contradicts what {reading.agent} saw"
                warnings.warn(f"{message}, and is left out", stacklevel=1)
        log_weights = np.array([_log_weight(posterior, c, step) for c in reading.query.claims])
        # With a floor, choices that are all impossible come out even.
        log_weights = np.maximum(log_weights, -1e4) * (-1 if reading.query.asks_least else 1)
        shares = np.exp(log_weights - np.logaddexp.reduce(log_weights)).tolist()
        probabilities = dict(zip(problem.choices, shares, strict=True))
        return Answer(
            probabilities, "inverse", reading.agent, reading.sentences, posterior, scenario=scenario
        )

    return plan_episode(episode, acting, lambda: as_model(model)).then(answer)


def _goals(reading: Reading) -> list[str]:
    """Only those that the question leaves open, since the others would be conditioned away."""
    query = reading.query
    if supposed := [claim.thing for claim in query.supposed if isinstance(claim, claims.Wants)]:
        wanted = supposed
    elif all(isinstance(claim, claims.Wants) for claim in query.claims):
        wanted = []
    else:
        rooms = reading.scenario["rooms"].values()
        kinds = (places for room in rooms for places in room.values())
        wanted = [thing for places in kinds for held in places.values() for thing in held]
    named = [c.thing for c in (*query.supposed, *query.claims) if not isinstance(c, claims.GoesTo)]
    return list(dict.fromkeys([*wanted, *named]))


def _as_claim(claim: claims.Claim) -> Claim:
    if isinstance(claim, claims.GoesTo):
        raise ModelError("a next action cannot be supposed")
    return claim.thing if isinstance(claim, claims.Wants) else Thinks(*claim)


def _log_weight(posterior: EpisodePosterior, claim: claims.Claim, step: int) -> float:
    """Choices are hypotheses of equal prior, so each weighs as much as it explains the actions."""
    if isinstance(claim, claims.GoesTo):
        upcoming = posterior.next_action()
        chance = sum(upcoming.get(f"{verb} {claim.spot}", 0.0) for verb in ("go to", "open"))
        return float(np.log(chance)) if chance else -np.inf
    try:
        return posterior.given(_as_claim(claim), step=step).log_evidence
    except ModelError:
        return -np.inf
