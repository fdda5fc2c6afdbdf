"""pi(action | goal, belief): how likely an agent of a given mind is to act as it did."""

from bip.policies.language import Policy
from bip.policies.prompt import Prompt
from bip.policies.worlds import Mixture, Planner

__all__ = ["Mixture", "Planner", "Policy", "Prompt"]
