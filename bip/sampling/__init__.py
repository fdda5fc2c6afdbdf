"""Continuing a prompt: plain decoding, power sampling, annealing and sequential Monte Carlo."""

from bip.sampling.decoding import Greedy, Temperature
from bip.sampling.generate import sample, sample_many
from bip.sampling.metropolis import Anneal, Power
from bip.sampling.results import Drawn, Optimum, Sample, plot_steps
from bip.sampling.schedules import Exponential
from bip.sampling.smc import SMC

__all__ = [
    "SMC",
    "Anneal",
    "Drawn",
    "Exponential",
    "Greedy",
    "Optimum",
    "Power",
    "Sample",
    "Temperature",
    "plot_steps",
    "sample",
    "sample_many",
]
