"""Finding the answer in what a model wrote."""

import re
from collections.abc import Sequence
from itertools import chain, product
from string import ascii_lowercase

from tom_tasks.language.sentences import tidy

_ANNOUNCED = re.compile(r"\banswer\**(?: is\b:?|:)[\s*]*(.+)", re.I)
_BOXED = re.compile(r"\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}")
_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?(?:/\d+)?")
_LABELS = ["".join(s) for s in chain(ascii_lowercase, product(ascii_lowercase, repeat=2))]


def list_choices(choices: Sequence[str]) -> str:
    return "\n".join(f"{label}) {tidy(c)}" for label, c in zip(_LABELS, choices, strict=False))


def named_choice(text: str, choices: Sequence[str]) -> str | None:
    """The one choice that the last announced answer, or else the last line, gives or labels."""
    lines = _ANNOUNCED.findall(tidy(text)) or tidy(text).splitlines() or [""]
    said = plain(lines[-1])
    label = re.match(r"(?:option |choice )?\(?([a-z]{1,2})(?:[).:]|$)", said)
    if label and label[1] in _LABELS[: len(choices)] and said not in map(plain, choices):
        return choices[_LABELS.index(label[1])]
    found = [c for c in choices if re.search(rf"(?<!\w){re.escape(plain(c))}(?!\w)", said)]
    # "Open" is a part of "not open".
    whole = [
        c for c in found if not any(c != other and plain(c) in plain(other) for other in found)
    ]
    return whole[0] if len(whole) == 1 else None


def final_answer(text: str) -> str | None:
    """The last boxed or announced answer; or else the last line, or the last number in it."""
    if boxed := _BOXED.findall(text):
        return plain(boxed[-1])
    announced = _ANNOUNCED.findall(tidy(text))
    lines = announced or tidy(text).splitlines()
    if not lines:
        return None
    numbers = _NUMBER.findall(lines[-1])
    return plain(numbers[0 if announced else -1] if numbers else lines[-1])


def plain(answer: str) -> str:
    """Without what does not change an answer: case, wrapping marks, thousands commas, "4.0"."""
    answer = tidy(answer).casefold().strip(" *$\"'`").rstrip(".!*$\"'` ")
    if _NUMBER.fullmatch(answer):
        return re.sub(r"\.0*$|(\.\d*[1-9])0+$", r"\1", answer.replace(",", ""))
    return answer
