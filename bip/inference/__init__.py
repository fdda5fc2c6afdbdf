"""Exact inference from arrays and NumPyro models. Nothing here runs a language model."""

from bip.inference.enumeration import enumerate_joint
from bip.inference.posterior import Posterior

__all__ = ["Posterior", "enumerate_joint"]
