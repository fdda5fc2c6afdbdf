"""Exact inference from arrays and NumPyro models. Nothing here runs a language model."""

from bip.inference.enumeration import enumerate_joint
from bip.inference.posterior import Posterior
from bip.inference.tracking import EpisodePosterior

__all__ = ["EpisodePosterior", "Posterior", "enumerate_joint"]
