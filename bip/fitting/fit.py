"""`bip.fit`: score the scenarios once, cross-validate, and estimate from them all."""

import math
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import jax
import numpy as np

from bip.fitting import estimators
from bip.fitting.agreement import agreement
from bip.fitting.arrays import Arrays, Names, pack
from bip.fitting.cases import Case, as_case
from bip.fitting.model import Setup, Values, explain, log_likelihoods, predict
from bip.fitting.ratings import RatingSource, is_blank, rating_records, read_cells
from bip.fitting.result import Fit
from bip.models.errors import require_known
from bip.models.lm import DEFAULT_MODEL
from bip.models.lm.language_model import ModelSource, when_needed
from bip.plans import run_plans
from bip.policies.worlds import AnyPolicy, Planner, as_mixture
from bip.scenarios.files import AnyScenario, ScenarioSource, as_scenarios, scenario_name
from bip.scenarios.parameters import Behaviour, Parameters, behaviour
from bip.scenarios.schema import Scenario
from bip.scoring import Progress
from tom_tasks.errors import InputError
from tom_tasks.files import Record
from tom_tasks.files.record import require_new_id

_METHODS = ("auto", "nuts", "svi", "map")
_MOST_SCORES_FOR_NUTS = 500_000


def fit(
    scenarios: Iterable[ScenarioSource] | str | Path | None = None,
    ratings: RatingSource | None = None,
    *,
    free: Sequence[str] | None = None,
    method: str = "auto",
    folds: int = 5,
    policy: AnyPolicy | None = None,
    model: ModelSource = DEFAULT_MODEL,
    seed: int = 0,
    progress: Progress | None = None,
) -> Fit:
    """Fit the `free` parameters to what agents did or, with `ratings`, to what people inferred.

    By default those are all that apply but "switch". Without `scenarios`, each rating names its
    scenario's file. "auto" is NUTS, or SVI where that would be slow; "map" finds only the mode.
    """
    method = require_known(method, _METHODS, "method")
    if folds < 0 or folds == 1:
        raise InputError(f"there cannot be {folds} folds", "give 2 or more, or 0 for none")
    records = [] if ratings is None else _answered(rating_records(ratings))
    named = _named_scenarios(scenarios, records)
    cases = {name: as_case(scenario) for name, scenario in named.items()}
    cells = read_cells(records, cases)
    cases = {name: cases[name] for name in dict.fromkeys(c.scenario for c in cells) or cases}
    acting = _behaviour(policy, list(named.values()))
    chosen = _free(free, acting, named.values(), has_ratings=bool(cells))
    plans = [(f"scenario {name}", case.plan(acting.policy)) for name, case in cases.items()]
    arrays, names, owners = pack(cases, list(run_plans(when_needed(model), plans, progress)), cells)
    follows = next(iter(cases.values())).minds.belief_follows_goal
    setup = Setup(chosen, acting.choice, 0.0, len(names.agents), follows)
    arrays = jax.device_put(arrays)
    find_mode = estimators.mode_finder(setup, arrays)

    folds = min(folds, len(cases)) if len(cases) > 1 and chosen else 0
    fold_of = dict(
        zip(cases, np.random.default_rng(seed % 2**32).permutation(len(cases)), strict=True)
    )
    view_folds = np.array([fold_of[name] % max(folds, 1) for name in owners])
    mode = find_mode(np.ones(len(owners), np.float32))
    trained = [find_mode(np.float32(view_folds != fold)) for fold in range(folds)] or [mode]
    judge = jax.jit(partial(_judge, setup))
    judged = np.array(
        [judge(arrays, estimators.values_at(setup, arrays, s)) for s in trained], float
    )
    own_folds = view_folds if arrays.rated is None else view_folds[np.asarray(arrays.rated.view)]
    held_out = judged[own_folds, np.arange(judged.shape[1])]
    if not np.isfinite(held_out).all():
        raise InputError("no hypothesis allows one of the scenarios", "fit the lapse too")

    size = sum(part.size for part in jax.tree.leaves(arrays.scores))
    method = {"auto": "nuts" if size <= _MOST_SCORES_FOR_NUTS else "svi"}.get(method, method)
    if method == "map" or not chosen:
        draws = jax.tree.map(lambda value: value[None], estimators.values_at(setup, arrays, mode))
    else:
        draws = estimators.draw(setup, arrays, mode, method, seed)
    members = {
        t: [i for i, c in enumerate(cells) if c.topic == t] for t in (c.topic for c in cells)
    }
    return Fit(
        *_summary(draws, names, acting),
        method,
        len(cases),
        folds,
        {t: agreement([cells[i] for i in own], held_out[own], seed) for t, own in members.items()},
        {} if cells else _nats_per_action(held_out, judge, arrays, cases.values()),
    )


def _answered(records: list[Record]) -> list[Record]:
    answered = [record for record in records if not is_blank(record)]
    if not answered:
        raise InputError("there are no ratings", place=records[0].file if records else None)
    if skipped := len(records) - len(answered):
        warnings.warn(
            f"{skipped} of {len(records)} rows have no rating, and are left out", stacklevel=3
        )
    return answered


def _named_scenarios(
    scenarios: Iterable[ScenarioSource] | str | Path | None, ratings: list[Record]
) -> dict[str, AnyScenario]:
    named: dict[str, AnyScenario] = {}
    if scenarios is not None:
        for index, scenario in enumerate(as_scenarios(scenarios)):
            named[require_new_id(scenario_name(scenario, index), named, Record({}))] = scenario
    for record in ratings if scenarios is None else ():
        name = str(record.get("scenario")).strip()
        if not Path(name).suffix:
            hint = "give the scenarios' file with --scenarios, or a file's name in each row"
            raise InputError(f'the scenario "{name}" is not a file', hint, place=record.place())
        if name not in named:
            (named[name],) = as_scenarios([Path(record.file or "").parent / name])
    if not named:
        raise InputError("there are no scenarios to fit")
    return named


def _behaviour(policy: AnyPolicy | None, scenarios: list[AnyScenario]) -> Behaviour:
    if len({type(getattr(scenario, "world", None)) for scenario in scenarios}) > 1:
        raise InputError("the scenarios are of different kinds", "fit each kind of world apart")
    if isinstance(scenarios[0], Scenario):
        if isinstance(policy, Planner):
            raise InputError("the planner needs a scenario with a world", "use the language policy")
        policy = as_mixture(policy).language
    return behaviour(policy, Parameters())


def _free(
    asked: Sequence[str] | None,
    acting: Behaviour,
    scenarios: Iterable[AnyScenario],
    has_ratings: bool,
) -> tuple[str, ...]:
    prose = [scenario for scenario in scenarios if isinstance(scenario, Scenario)]
    rationality, _, share, _ = acting.choice
    chose = [
        bool(step.alternatives or s.alternatives) for s in prose for step in s.steps if step.do
    ]
    chose += [bool(scenario.alternatives) for scenario in prose if scenario.actions]
    applies = {
        "rationality": share < 1 and 0 < rationality < math.inf,
        # Without alternatives a likelihood is not normalised, and only rises with the temperature.
        "temperature": share > 0 and (has_ratings or all(chose)),
        "language_share": 0 < share < 1,
        "lapse": not prose or any(chose),
        "priors": True,
        "switch": not prose,
    }
    if asked is None:
        return tuple(name for name, does in applies.items() if does and name != "switch")
    names = dict.fromkeys(require_known(name, applies, "parameter") for name in asked)
    if idle := [name for name in names if not applies[name]]:
        hint = (
            f"with this policy and these scenarios, fit {', '.join(filter(applies.get, applies))}"
        )
        raise InputError(f'"{idle[0]}" cannot be fitted here', hint)
    return tuple(names)


def _judge(setup: Setup, arrays: Arrays, values: Values) -> jax.Array:
    """The prediction for each rated cell, or the log-likelihood of each episode."""
    if arrays.rated is None:
        return log_likelihoods(setup, arrays, values)
    return predict(arrays.rated, *explain(setup, arrays, values))


def _nats_per_action(
    fitted: np.ndarray, judge: Callable[..., jax.Array], arrays: Arrays, cases: Iterable[Case]
) -> dict[str, float]:
    actions = sum(len(case.actions) for case in cases)
    totals = {"fitted": fitted.sum(), "before fitting": judge(arrays, {}).sum()}
    if arrays.scores.exhaustive.all():
        counts = np.asarray(arrays.scores.legal).sum(axis=1)[arrays.decisions]
        totals["at random"] = -np.log(counts)[np.asarray(arrays.decisions) >= 0].sum()
    return {name: float(total) / actions for name, total in totals.items() if np.isfinite(total)}


def _summary(draws: Values, names: Names, acting: Behaviour) -> tuple[Parameters, dict[str, Any]]:
    fields: dict[str, Any] = {"language_share": acting.policy.share, "agents": {}}
    estimates: dict[str, Any] = {}

    def estimate(label: str, column: np.ndarray) -> float:
        low, median, high = np.percentile(column, [2.5, 50, 97.5]).tolist()
        estimates[label] = median, (low, high) if len(column) > 1 else None
        return median

    for site in sorted(draws, key=lambda site: (draws[site].ndim, "agent" in site)):
        columns, name = np.asarray(draws[site], float).T, site.removeprefix("agent_")
        if site.endswith("_weights"):
            labelled = zip(getattr(names, site), columns, strict=True)
            fields[site] = {n: estimate(f"weight of {n}", column) for n, column in labelled}
        elif site == "agent_spread":
            estimate("spread of agents", columns)
        elif site != name:
            for agent, column in zip(names.agents, columns, strict=True):
                fields["agents"].setdefault(agent, {})[name] = estimate(
                    f"{name} of {agent}", column
                )
        else:
            fields[site] = estimate(site, columns)
    return Parameters(**fields), estimates
