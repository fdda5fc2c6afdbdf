"""An assistant that knows the facts, tracks its partner's mind, and speaks only when it must."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np
from jaxtyping import Float

from bip.inference.tracking import EpisodePosterior, next_minds, resumed, situation_of
from bip.models.errors import ModelError
from bip.models.lm import DEFAULT_MODEL
from bip.models.lm.language_model import ModelSource
from bip.models.worlds.household import Household
from bip.models.worlds.minds import Claim, Thinks
from bip.models.worlds.world import Move, Situation, World, take_step
from bip.policies.worlds import AnyPolicy
from bip.scenarios.parameters import Parameters, ParameterSource, as_parameters
from bip.social.errands import Errand, Fetching
from bip.social.risks import Progress, best_actions, informed, misled, news
from bip.social.watching import require_count, require_probability, require_world, watcher

LAPSE = 0.02  # without one, a partner who dithers is taken for one who wants nothing

Reason = Literal["false belief", "deadlock"]
ByMind = Float[np.ndarray, "goal belief"]


class Message(NamedTuple):
    text: str
    reason: Reason
    risk: float
    about: str | None  # the object whose truth it gives; None where it suggests an action

    def __str__(self) -> str:
        return self.text


class Assistant:
    """`observe` each of the partner's actions; then ask for a `message`, and for an `act`.

    It speaks when a risk is over the `threshold`. A deadlock is `patience` steps in a row without
    progress. It acts once a goal is as probable as `confidence`. `given` is what is known of the
    partner's mind at the start, and the other arguments say how it chooses, as in `bip.infer`.
    """

    def __init__(
        self,
        world: World,
        *,
        threshold: float = 0.4,
        patience: int = 3,
        confidence: float = 0.8,
        given: Sequence[Claim] = (),
        policy: AnyPolicy | None = None,
        parameters: ParameterSource = None,
        model: ModelSource = DEFAULT_MODEL,
    ) -> None:
        require_world(world)
        require_probability(threshold=threshold, confidence=confidence)
        require_count(patience=patience)
        if isinstance(given, str | Thinks):
            raise ModelError("what is given must be a list")
        self._world, self._threshold = world, threshold
        self._patience, self._confidence = patience, confidence
        chosen = Parameters(lapse=LAPSE) if parameters is None else as_parameters(parameters)
        self._partner = watcher(policy, chosen, model)(world).given(*given)
        self._progress = Progress.starting(world, world.start)
        self._errand = Fetching(world) if isinstance(world, Household) else Errand(world)
        self._said: set[str] = set()
        self._has_observed = self._has_just_spoken = False

    @property
    def partner(self) -> EpisodePosterior:
        """The posterior over the partner's goal and beliefs, with all that it has been told."""
        return self._partner

    @property
    def risks(self) -> dict[Reason, float]:
        """The probability that a false belief is about to mislead the partner; and of deadlock."""
        if self._has_ended:
            return {"false belief": 0.0, "deadlock": 0.0}
        by_any = np.max([np.zeros(self._world.minds.shape), *self._misled().values()], axis=0)
        return {
            "false belief": float((next_minds(self._partner) * by_any).sum()),
            "deadlock": float(self._stuck().sum()),
        }

    def observe(self, action: Move | None) -> None:
        """The partner's next action, or None if it let its turn pass."""
        if action is None:
            self._progress = self._progress.after_waiting()
        else:
            before, number = self._situation, len(self._partner.actions) + 1
            step = take_step(self._world, before, action, number)
            self._partner = self._partner.update(action)
            self._progress = self._progress.after(self._world, before, step.action, step.after)
        self._has_observed, self._has_just_spoken = True, False

    def message(self) -> Message | None:
        """What to say now, if anything. The partner is taken to hear it, and to believe it."""
        message = None if self._has_just_spoken else self._compose()
        if message is None or message.text in self._said:
            return None
        if message.about is not None:
            self._partner = resumed(self._partner, self._world.told(self._situation, message.about))
        self._said.add(message.text)
        self._progress = Progress.starting(self._world, self._situation)
        self._has_just_spoken = True
        return message

    def act(self, result: Hashable = None) -> str | None:
        """The assistant's own next action, which is taken to be carried out; None is to wait.

        If its last action led to a random state, `result` says which.
        """
        if self._has_ended:
            return None
        is_sure = max(self._partner.goals.values()) >= self._confidence - 1e-9
        goals = next_minds(self._partner).sum(axis=1) if is_sure else None
        if (deed := self._errand.step(goals, self._situation, result)) is None:
            return None
        self._partner = resumed(self._partner, deed.partner)
        return deed.name

    @property
    def _situation(self) -> Situation:
        return situation_of(self._partner)

    @property
    def _has_ended(self) -> bool:
        return not self._world.legal(self._situation).any()

    def _compose(self) -> Message | None:
        risks = self.risks
        # Most worlds' priors give some false belief nearly a half, before any evidence.
        threshold = self._threshold if self._has_observed else max(self._threshold, 0.5)
        if risks["false belief"] > threshold:
            about = _weightiest(self._misled(), next_minds(self._partner))
            return self._fact(about, "false belief", risks["false belief"])
        return self._way_out(risks["deadlock"]) if risks["deadlock"] > threshold else None

    def _way_out(self, risk: float) -> Message:
        """A fact that the partner probably lacks; or, if it lacks none, its best next action."""
        world, situation, stuck = self._world, self._situation, self._stuck()
        unknown = self._sayable(news(world, situation))
        if unknown and stuck[np.any(list(unknown.values()), axis=0)].sum() > risk / 2:
            return self._fact(_weightiest(unknown, stuck), "deadlock", risk)
        best = best_actions(world, informed(world, situation), among=world.legal(situation))
        name = world.action_name(situation, int((best * stuck[None]).sum(axis=(1, 2)).argmax()))
        return Message(f"Try this next: {name}.", "deadlock", risk, None)

    def _fact(self, about: str, reason: Reason, risk: float) -> Message:
        return Message(self._world.truth_words(self._situation, about), reason, risk, about)

    def _misled(self) -> dict[str, ByMind]:
        return self._sayable(misled(self._world, self._situation))

    def _sayable(self, by_object: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        """What the assistant is bringing is in no place that the partner could be sent to."""
        return {name: each for name, each in by_object.items() if not self._errand.carries(name)}

    def _stuck(self) -> ByMind:
        """The probability of each mind, where it is in a deadlock."""
        minds = self._world.minds
        is_settled = self._world.achieved(self._situation).copy()
        for about in filter(self._errand.carries, minds.factors):
            is_settled |= minds.factors[about].is_held  # to wait for it is right
        is_stuck = (self._progress.steps_without >= self._patience) & ~is_settled[:, None]
        return next_minds(self._partner) * is_stuck


def _weightiest(by_object: Mapping[str, np.ndarray], minds: ByMind) -> str:
    return max(by_object, key=lambda about: (by_object[about] * minds).sum())
