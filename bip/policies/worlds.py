"""Policies in a world: the planner, the language model, or a mixture of the two."""

import equinox as eqx
import numpy as np
from jaxtyping import Float

from bip.models.choice import Scores
from bip.models.errors import ModelError
from bip.models.worlds.world import Situation, World
from bip.plans import Plan
from bip.policies.defaults import PROMPTS, WORLD_PROMPT
from bip.policies.language import Decision, Policy, plan_decision

_MOST_PAIRS = 50_000  # of a mind and an action, at one step


class Planner(eqx.Module):
    """pi(action | mind) is proportional to exp(rationality x value). Infinity is never to err."""

    rationality: float = eqx.field(default=2.5, converter=float)

    def __check_init__(self) -> None:
        if not self.rationality >= 0:
            raise ModelError(f"the rationality must be 0 or more, not {self.rationality}")


class Mixture(eqx.Module):
    """Each action comes from the language model with probability `share`, or else the planner."""

    planner: Planner = Planner()
    language: Policy = Policy()
    share: float = eqx.field(default=0.5, converter=float)

    def __check_init__(self) -> None:
        if not 0 <= self.share <= 1:
            raise ModelError(f"the language model's share must be from 0 to 1, not {self.share}")


AnyPolicy = Planner | Policy | Mixture


def as_mixture(policy: AnyPolicy | None) -> Mixture:
    if isinstance(policy, Policy):
        return Mixture(language=policy, share=1.0)
    return policy if isinstance(policy, Mixture) else Mixture(policy or Planner(), share=0.0)


def render(world: World, situation: Situation) -> tuple[Decision, np.ndarray]:
    """The decision in words, with each distinct mind once; and which is each goal and belief's."""
    words = world.words(situation)
    minds: dict[tuple[str, str], int] = {}
    rows = [
        [minds.setdefault((goal, belief), len(minds)) for belief in beliefs]
        for goal, beliefs in zip(words.goals, words.beliefs, strict=True)
    ]
    if len(minds) * len(words.actions) > _MOST_PAIRS:
        raise ModelError("this world is too large for the language model", "use the planner")
    described = [{"goal": goal, "belief": belief} for goal, belief in minds]
    return Decision(words.state, described, list(words.actions.values()), False), np.array(rows)


def plan_scores(policy: Mixture, world: World, situation: Situation) -> Plan[Scores]:
    """What each policy with a share makes of the actions, before rationality and temperature."""
    legal = world.legal(situation)
    scores = Scores(legal, world.values(situation).astype(float) if policy.share < 1 else None)
    if not policy.share:
        return Plan([], lambda _: scores)
    decision, rows = render(world, situation)
    prompts = WORLD_PROMPT if policy.language.prompts == PROMPTS else policy.language.prompts

    def spread(by_mind: Float[np.ndarray, "mind option"]) -> Scores:
        language = np.zeros((len(legal), *rows.shape))
        language[legal] = by_mind.T[:, rows]
        return scores._replace(language=language)

    return plan_decision(Policy(prompts, temperature=1.0), decision).then(spread)
