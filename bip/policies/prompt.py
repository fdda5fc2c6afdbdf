"""A template that turns a situation, a mind and an action into text to score."""

import math
import re
from collections.abc import Collection, Mapping

import equinox as eqx

from bip.models.errors import ModelError

_SLOT = re.compile(r"\{([^{}]+)\}")
# Only words that are never names lose their capital in the middle of a sentence.
_COMMON_OPENER = re.compile(
    r"(?:The|An?|He|She|It|They|We|You|There|That|This|His|Her|Their|My|Our|Then|So|On|In|At|After"
    r"|When|Some(?:one|body|thing)?|No(?:body|thing)?)\b"
)
_EXAMPLE = 'for example: "{context} {mind} That is why {action}"'


class Prompt(eqx.Module):
    """A template with the slots {context}, {action} and {mind}, and its weight in a pool.

    {mind} is every latent's text; {goal}, {belief} or another latent's name gives that one alone.
    The last slot is scored. If it is {action}, that is the likelihood itself. If it is a part of
    the mind, Bayes' rule turns it round: P(a | m) = P(a) P(m | a) / P(m).
    """

    template: str = eqx.field(static=True)
    weight: float = 1.0

    def __check_init__(self) -> None:
        slots = _SLOT.findall(self.template)
        if slots.count("action") != 1 or not set(slots) - {"action", "context"}:
            raise ModelError("a prompt needs {action} once, and {mind}", _EXAMPLE)
        if slots[-1] == "context" or not self.template.endswith(f"{{{slots[-1]}}}"):
            raise ModelError("a prompt must end with {action} or {mind}", _EXAMPLE)
        if not 0 < self.weight < math.inf:
            raise ModelError(f"a prompt's weight must be above zero, not {self.weight}")


def terms(
    prompt: Prompt, context: str, mind: Mapping[str, str], action: str, settled: Collection[str]
) -> list[tuple[int, tuple[str, str]]]:
    """Signed (context, continuation) pairs whose log-probs sum to log P(action | mind)."""
    texts = {"goal": "", "belief": "", **mind, "action": action}
    # A latent with one value is part of the situation; in the mind it would dilute the others.
    moved = settled if "{context}" in prompt.template and "{mind}" in prompt.template else ()
    texts["context"] = " ".join([context, *(mind[name] for name in moved)]).strip()
    texts["mind"] = " ".join(text for name, text in mind.items() if name not in moved)
    scored = _fill(prompt.template, texts)
    if not any(f"{{{slot}}}" in prompt.template for slot in ("mind", *mind)):
        raise ModelError(f"a prompt shows none of the latents: {', '.join(mind)}", _EXAMPLE)
    if prompt.template.endswith("{action}"):
        return [(1, scored)]
    up_to_action = prompt.template[: prompt.template.index("{action}") + len("{action}")]
    without_action = _fill(prompt.template, texts | {"action": ""})
    return [(1, _fill(up_to_action, texts)), (1, scored), (-1, without_action)]


def _fill(template: str, texts: Mapping[str, str]) -> tuple[str, str]:
    """The text before the last slot, and that slot's text with the space before it."""
    pieces = _SLOT.split(template)
    written = before = ""
    for literal, slot in zip(pieces[::2], pieces[1::2], strict=False):
        if slot not in texts:
            known = ", ".join(f"{{{name}}}" for name in texts)
            raise ModelError(f"the prompt has the unknown slot {{{slot}}}", f"use {known}")
        if literal.startswith(","):
            written = written.removesuffix(".")
        written += literal if written else literal.lstrip(" ")
        before, text = written.rstrip(" "), texts[slot]
        if literal.strip() and re.search(r"[\w,]$", before) and _COMMON_OPENER.match(text):
            text = text[0].lower() + text[1:]
        written = written + text if text else before
    return before, written[len(before) :]
