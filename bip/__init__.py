"""Inverse planning: from what an agent did, a posterior over what it wants and believes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bip.version import __version__ as __version__

if TYPE_CHECKING:
    from bip.evaluation.accuracy import Evaluation as Evaluation
    from bip.evaluation.audit import audit as audit
    from bip.evaluation.evaluate import evaluate as evaluate
    from bip.evaluation.foodtrucks import evaluate_foodtrucks as evaluate_foodtrucks
    from bip.evaluation.prompt_runs import run_prompts as run_prompts
    from bip.evaluation.report import report as report
    from bip.fitting.fit import fit as fit
    from bip.fitting.result import Fit as Fit
    from bip.generation.generate import generate as generate
    from bip.inference import EpisodePosterior as EpisodePosterior
    from bip.inference import Posterior as Posterior
    from bip.inference import enumerate_joint as enumerate_joint
    from bip.models.errors import ModelError as ModelError
    from bip.models.lm.language_model import load_model as load_model
    from bip.models.worlds.gridworld import Gridworld as Gridworld
    from bip.models.worlds.household import Household as Household
    from bip.models.worlds.minds import Thinks as Thinks
    from bip.models.worlds.pomdp import POMDP as POMDP
    from bip.models.worlds.world import Episode as Episode
    from bip.policies import Mixture as Mixture
    from bip.policies import Planner as Planner
    from bip.policies import Policy as Policy
    from bip.policies import Prompt as Prompt
    from bip.reasoning.answer import Answer as Answer
    from bip.reasoning.methods import ask as ask
    from bip.reasoning.sampled import Reasoning as Reasoning
    from bip.sampling import sample as sample
    from bip.scenarios.episodes import infer_batch as infer_batch
    from bip.scenarios.episodes import rollout as rollout
    from bip.scenarios.files import hypothesis_rows as hypothesis_rows
    from bip.scenarios.files import load_scenarios as load_scenarios
    from bip.scenarios.infer import action_likelihood as action_likelihood
    from bip.scenarios.infer import infer as infer
    from bip.scenarios.infer import infer_many as infer_many
    from bip.scenarios.parameters import Parameters as Parameters
    from bip.scenarios.schema import Scenario as Scenario
    from bip.social.abduction import abduce as abduce
    from bip.social.assistant import Assistant as Assistant
    from bip.social.simulation import simulate as simulate
    from bip.training.settings import Training as Training
    from bip.training.train import train as train
    from bip.web.server import serve as serve
    from tom_tasks.datasets import Item as Item
    from tom_tasks.datasets import load_items as load_items
    from tom_tasks.errors import InputError as InputError
    from tom_tasks.generation.interest import Interest as Interest
    from tom_tasks.generation.search import Search as Search

# Imported on first use: JAX takes seconds, and `bip --help` must not wait for it.
_EXPORTS = {
    "bip.evaluation.accuracy": ["Evaluation"],
    "bip.evaluation.audit": ["audit"],
    "bip.evaluation.evaluate": ["evaluate"],
    "bip.evaluation.foodtrucks": ["evaluate_foodtrucks"],
    "bip.evaluation.prompt_runs": ["run_prompts"],
    "bip.evaluation.report": ["report"],
    "bip.fitting.fit": ["fit"],
    "bip.fitting.result": ["Fit"],
    "bip.generation.generate": ["generate"],
    "bip.inference": ["EpisodePosterior", "Posterior", "enumerate_joint"],
    "bip.models.errors": ["ModelError"],
    "bip.models.lm.language_model": ["load_model"],
    "bip.models.worlds.gridworld": ["Gridworld"],
    "bip.models.worlds.household": ["Household"],
    "bip.models.worlds.minds": ["Thinks"],
    "bip.models.worlds.pomdp": ["POMDP"],
    "bip.models.worlds.world": ["Episode"],
    "bip.policies": ["Mixture", "Planner", "Policy", "Prompt"],
    "bip.reasoning.answer": ["Answer"],
    "bip.reasoning.methods": ["ask"],
    "bip.reasoning.sampled": ["Reasoning"],
    "bip.sampling": ["sample"],
    "bip.scenarios.episodes": ["infer_batch", "rollout"],
    "bip.scenarios.files": ["hypothesis_rows", "load_scenarios"],
    "bip.scenarios.infer": ["action_likelihood", "infer", "infer_many"],
    "bip.scenarios.parameters": ["Parameters"],
    "bip.scenarios.schema": ["Scenario"],
    "bip.social.abduction": ["abduce"],
    "bip.social.assistant": ["Assistant"],
    "bip.social.simulation": ["simulate"],
    "bip.training.settings": ["Training"],
    "bip.training.train": ["train"],
    "bip.web.server": ["serve"],
    "tom_tasks.datasets": ["Item", "load_items"],
    "tom_tasks.errors": ["InputError"],
    "tom_tasks.generation.interest": ["Interest"],
    "tom_tasks.generation.search": ["Search"],
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'bip' has no attribute '{name}'")
    return getattr(import_module(_MODULE_OF[name]), name)


def __dir__() -> list[str]:
    return __all__
