"""An exact posterior over an agent's goals, beliefs and other latent states."""

import json
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import equinox as eqx
import numpy as np
from jaxtyping import Float

from bip.inference.enumeration import enumerate_prefixes
from bip.inference.summary import latent_title, posterior_tables
from bip.models.agent import ActionLikelihood, AgentModel, Priors
from bip.models.errors import ModelError
from bip.plots.tables import as_html, as_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Hypothesis = str | Mapping[str, str]
"""One value's text, or values by the names of their latents."""


class Posterior(eqx.Module):
    """P(latents | actions). `bip.infer` makes one; all logarithms are natural."""

    latents: dict[str, tuple[str, ...]]
    actions: tuple[str, ...]
    _log_joints: Float[np.ndarray, "time+1 *latent"]  # with the first t actions
    _next_log_probs: dict[str, Float[np.ndarray, "*#latent"]]
    proposed: tuple[str, ...] = ()  # the latents whose values a model wrote

    @property
    def goals(self) -> dict[str, float]:
        return self.marginal("goal") if "goal" in self.latents else {}

    @property
    def beliefs(self) -> dict[str, float]:
        return self.marginal("belief") if "belief" in self.latents else {}

    @property
    def log_evidence(self) -> float:
        return float(_log_sum(self._log_joints[-1]))

    def marginal(self, latent: str, *, after: int | None = None) -> dict[str, float]:
        """One latent's probabilities, `after` so many actions: 0 gives the prior."""
        log_probs = self._log_marginals(latent)[-1 if after is None else after]
        return dict(zip(self.latents[latent], np.exp(log_probs).tolist(), strict=True))

    def joint(self, *, after: int | None = None) -> dict[tuple[str, ...], float]:
        """The probability of every hypothesis, keyed by its values in the order of `latents`."""
        probabilities = np.exp(self._log_posterior(after)).ravel().tolist()
        return dict(zip(product(*self.latents.values()), probabilities, strict=True))

    def map(self) -> dict[str, str]:
        """The most probable joint hypothesis."""
        best = np.unravel_index(self._log_joints[-1].argmax(), self._log_joints.shape[1:])
        return {name: texts[i] for (name, texts), i in zip(self.latents.items(), best, strict=True)}

    def given(self, *values: str, **named: str) -> "Posterior":
        """The posterior with some latents known. Its evidence is P(actions | those values)."""
        log_joints = self._restricted(*values, named)
        if _log_sum(log_joints[-1]) == -np.inf:
            raise ModelError("this condition has probability zero")
        log_prior_mass = _log_sum(log_joints[0]) - _log_sum(self._log_joints[0])
        log_joints -= log_prior_mass
        return Posterior(
            self.latents, self.actions, log_joints, self._next_log_probs, self.proposed
        )

    def odds(self, first: Hypothesis, second: Hypothesis) -> float:
        """P(first | actions) / P(second | actions)."""
        above, below = (_log_sum(self._restricted(h)[-1]) for h in (first, second))
        if above == below == -np.inf:
            raise ModelError("both hypotheses have probability zero, so they have no odds")
        with np.errstate(over="ignore"):
            return float(np.exp(above - below))

    def entropy(self, latent: str | None = None) -> float:
        """Of one latent, or of the joint."""
        log_probs = self._log_marginals(latent)[-1] if latent else self._log_posterior()
        possible = log_probs[np.isfinite(log_probs)]
        return abs(float(np.exp(possible) @ possible))

    def contributions(self, latent: str) -> list[dict[str, float]]:
        """For each action, the nats by which it moved each value's log-probability."""
        log_probs = self._log_marginals(latent)
        before, after = log_probs[:-1], log_probs[1:]
        moves = np.subtract(after, before, out=np.zeros_like(after), where=np.isfinite(before))
        return [dict(zip(self.latents[latent], move, strict=True)) for move in moves.tolist()]

    def next_action(self) -> dict[str, float]:
        """The posterior predictive over the scenario's candidates."""
        log_posterior = self._log_posterior()
        return {
            candidate: float(np.exp(_log_sum(log_posterior + log_probs)))
            for candidate, log_probs in self._next_log_probs.items()
        }

    def to_dict(self) -> dict[str, Any]:
        """What `bip infer --json` prints. A contribution of minus infinity is None."""
        priors = self.joint(after=0)
        moves = {name: self.contributions(name) for name in self.latents}
        return {
            "goals": self.goals,
            "beliefs": self.beliefs,
            "latents": {n: self.marginal(n) for n in self.latents if n not in ("goal", "belief")},
            "proposed": {f"{name}s": list(self.latents[name]) for name in self.proposed},
            "log_evidence": self.log_evidence,
            "entropy": self.entropy(),
            "map": self.map(),
            "joint": [
                {
                    **dict(zip(self.latents, key, strict=True)),
                    "prior": priors[key],
                    "probability": p,
                }
                for key, p in self.joint().items()
            ],
            "contributions": [
                {"action": action, **{name: _finite(moves[name][time]) for name in self.latents}}
                for time, action in enumerate(self.actions)
            ],
            "next_action": self.next_action(),
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), allow_nan=False)

    def to_arviz(self, draws: int = 4000, seed: int = 0) -> Any:
        """Independent draws, one-hot, so that each mean in `arviz.summary` is a probability."""
        from bip.inference.arviz_export import to_arviz

        return to_arviz(self.latents, np.exp(self._log_posterior()), draws, seed)

    def plot(self, path: str | Path | None = None) -> "Figure":
        """Each marginal, and its course over the actions. Saved to `path`, if there is one."""
        from bip.plots.posterior import plot_marginals

        courses = {
            latent_title(self, name): (texts, np.exp(self._log_marginals(name)))
            for name, texts in self.latents.items()
        }
        figure = plot_marginals(courses)
        if path is not None:
            figure.savefig(path)
        return figure

    def __repr__(self) -> str:
        return as_text(posterior_tables(self))

    def _repr_html_(self) -> str:
        return as_html(posterior_tables(self))

    def _log_posterior(self, after: int | None = None) -> Float[np.ndarray, "*latent"]:
        log_joint = self._log_joints[-1 if after is None else after]
        return log_joint - _log_sum(log_joint)

    def _log_marginals(self, latent: str) -> Float[np.ndarray, "time+1 value"]:
        by_value = np.moveaxis(self._log_joints, self._axis(latent), 1)
        totals = np.logaddexp.reduce(by_value.reshape(*by_value.shape[:2], -1), axis=2)
        return totals - np.logaddexp.reduce(totals, axis=1, keepdims=True)

    def _axis(self, latent: str) -> int:
        if latent not in self.latents:
            raise ModelError(f'there is no latent "{latent}"', f"use {', '.join(self.latents)}")
        return 1 + list(self.latents).index(latent)

    def _restricted(self, *hypotheses: Hypothesis) -> Float[np.ndarray, "time+1 *latent"]:
        log_joints = self._log_joints.copy()
        for hypothesis in hypotheses:
            for latent, value in self._named(hypothesis).items():
                by_value = np.moveaxis(log_joints, self._axis(latent), 0)
                if value not in self.latents[latent]:
                    raise ModelError(f'"{value}" is not a value of {latent}')
                by_value[np.array(self.latents[latent]) != value] = -np.inf
        return log_joints

    def _named(self, hypothesis: Hypothesis) -> Mapping[str, str]:
        if not isinstance(hypothesis, str):
            return hypothesis
        owners = [name for name, values in self.latents.items() if hypothesis in values]
        if len(owners) != 1:
            raise ModelError(
                f'"{hypothesis}" is a value of {" and ".join(owners) or "no latent"}',
                "give its exact text, with the name of its latent if two share it",
            )
        return {owners[0]: hypothesis}


def exact_posterior(
    model: AgentModel,
    priors: Priors,
    likelihood: ActionLikelihood,
    labels: Mapping[str, Sequence[str]],
    actions: Sequence[str],
    next_log_probs: Mapping[str, Float[np.ndarray, "*latent"]],
    proposed: tuple[str, ...] = (),
) -> Posterior:
    """Enumerate `model`. Latents that it adds to the likelihood's come last."""
    supports, enumerated = enumerate_prefixes(model, priors, likelihood)
    latents = {name: tuple(labels[name]) for name in likelihood.latents}
    for name, texts in latents.items():
        if name not in supports or np.asarray(supports[name]).tolist() != list(range(len(texts))):
            raise ModelError(f'the model must sample "{name}", from 0 to {len(texts) - 1}')
    added = {n: tuple(map(str, np.asarray(v))) for n, v in supports.items() if n not in latents}
    latents |= added
    axes = [1 + list(supports).index(name) for name in latents]
    log_joints = np.asarray(enumerated, np.float64).transpose(0, *axes)
    if np.isnan(log_joints).any():
        raise ModelError("the model's density is not a number", "check its probabilities")
    for cause, log_joint in zip(("the prior", *actions), log_joints, strict=True):
        if log_joint.max() == -np.inf:
            raise ModelError(
                f'no hypothesis allows the evidence: "{cause}" rules out the last of them',
                "add a hypothesis that allows it, or give one a prior above zero",
            )
    widened = {text: a.reshape(a.shape + (1,) * len(added)) for text, a in next_log_probs.items()}
    return Posterior(latents, tuple(actions), log_joints, widened, proposed)


def _log_sum(log_values: np.ndarray) -> np.float64:
    return np.logaddexp.reduce(log_values.ravel())


def _finite(values: Mapping[str, float]) -> dict[str, float | None]:
    return {key: value if np.isfinite(value) else None for key, value in values.items()}
