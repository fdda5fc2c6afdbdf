"""The prior over an agent's goal and beliefs, ready to be updated by its actions."""

from collections.abc import Callable

from bip.inference.tracking import EpisodePosterior
from bip.models.errors import ModelError
from bip.models.lm.language_model import ModelSource, when_needed
from bip.models.worlds.world import Episode, World
from bip.plans import run_plans
from bip.policies.worlds import AnyPolicy
from bip.scenarios.episodes import plan_episode
from bip.scenarios.parameters import Parameters, behaviour


def watcher(
    policy: AnyPolicy | None, parameters: Parameters, model: ModelSource
) -> Callable[[World], EpisodePosterior]:
    """From a world to the posterior before any action. All share one language model, if any."""
    acting, loaded = behaviour(policy, parameters), when_needed(model)

    def watch(world: World) -> EpisodePosterior:
        plan = plan_episode(Episode(world), acting, loaded)
        return next(run_plans(loaded, [("the agent", plan)]))

    return watch


def require_world(world: object) -> None:
    if not isinstance(world, World):
        hint = "give a Household, a Gridworld or a POMDP; an episode has one as its .world"
        raise ModelError(f"a world is needed, not {type(world).__name__}", hint)


def require_probability(**settings: float) -> None:
    for name, value in settings.items():
        if not 0 <= value <= 1:
            raise ModelError(f"the {name} must be from 0 to 1, not {value}")


def require_count(**settings: int) -> None:
    for name, value in settings.items():
        if not isinstance(value, int) or value < 1:
            raise ModelError(f"{name} must be a whole number of steps, 1 or more, not {value!r}")
