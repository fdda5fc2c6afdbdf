"""The default prompts and temperature. benchmarks/calibration.py fits the temperature."""

from bip.policies.prompt import Prompt

PROMPTS = (Prompt("{context} {mind} That is why {action}"),)
TEMPERATURE = 1.0
