"""BigToM (Gandhi, Fränken, Gerstenberg and Goodman, 2023; MIT licence).

Each row of bigtom.csv is a template, from which the 24 conditions are assembled.
"""

import random
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from tom_tasks.datasets.download import PinnedFile, fetch
from tom_tasks.datasets.item import Item
from tom_tasks.errors import InputError
from tom_tasks.files import read_text
from tom_tasks.files.csv_records import table_rows

SOURCE = PinnedFile(
    "https://raw.githubusercontent.com/cicl-stanford/procedural-evals-tom/"
    "fe647d680bddb69f738519313bed625f9e93b549/data/bigtom/bigtom.csv",
    size=273_557,
    sha256="a14884fbff5b61d3fa194ab166764b553ab795fcb1359e69d1282eadf3011a46",
)
_INFERENCES = ("backward_belief", "forward_belief", "forward_action")
_HINT = "give bigtom.csv from the BigToM repository, or the folder that holds it"


class _Template(NamedTuple):
    story: str  # context, desire, percept, initial belief, event
    aware_percept: str
    unaware_percept: str
    aware_action: str
    unaware_action: str
    belief_question: str
    desire_question: str
    action_question: str
    aware_belief_answer: str
    aware_desire_answer: str
    aware_action_answer: str
    unaware_belief_answer: str
    unaware_desire_answer: str
    unaware_action_answer: str
    control_event: str
    aware_of_control: str
    unaware_of_control: str


def load_bigtom(data: Path | None, split: str) -> list[Item]:
    """Even rows are dev and odd rows test, so no story is in both."""
    path = data or fetch(SOURCE)
    path = path / "bigtom.csv" if path.is_dir() else path
    text = read_text(path)
    # The published file has semicolons; a spreadsheet may have saved it with others.
    delimiter = next((d for d in ";\t" if text.lstrip().partition("\n")[0].count(d) > 15), ",")
    items: list[Item] = []
    for row, (line, cells) in enumerate(table_rows(text, delimiter, str(path))):
        fields = cells[: len(_Template._fields)]
        if len(fields) < len(_Template._fields) or not all(fields) or cells[0].count(".") < 5:
            raise InputError("this is not a BigToM template", _HINT, place=f"{path}, line {line}")
        if split in ("all", ("dev", "test")[row % 2]):
            items += _conditions(_Template(*fields), row)
    return items


def _conditions(template: _Template, row: int) -> Iterator[Item]:
    *opening, initial_belief, event = (f"{s.strip()}." for s in template.story.split(".")[:5])
    for stated, inference, aware, control in product(
        (False, True), _INFERENCES, (True, False), (False, True)
    ):
        # A control's event changes nothing, so the agent rightly keeps the first belief.
        updated = aware and not control
        if inference == "backward_belief":
            ending = template.aware_action if updated else template.unaware_action
        elif control:
            ending = template.aware_of_control if aware else template.unaware_of_control
        else:
            ending = template.aware_percept if aware else template.unaware_percept
        if inference == "forward_action":
            question = template.action_question
            choices = [template.unaware_action_answer, template.aware_action_answer]
        else:
            question = template.belief_question
            choices = [template.unaware_belief_answer, template.aware_belief_answer]
        answer = choices[updated]
        truth, kind = "true" if aware else "false", "control" if control else "belief"
        group = f"{int(stated)}_{inference}_{truth}_{kind}"
        random.Random(f"{group}/{row}").shuffle(choices)
        middle = [initial_belief] * stated + [template.control_event if control else event]
        yield Item(
            id=f"{group}/{row}",
            story=" ".join([*opening, *middle, ending]),
            question=question,
            choices=tuple(choices),
            answer=answer,
            group=group,
        )
