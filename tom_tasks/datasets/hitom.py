"""Hi-ToM (He and others, 2023; Apache-2.0). Even sample ids are dev, odd ones test.

Each question is published twice, under two prompts whose labels often disagree. These are the
600 of the chain-of-thought prompt.
"""

import json
import re
from pathlib import Path

from tom_tasks.datasets.download import PinnedFile, fetch
from tom_tasks.datasets.item import Item
from tom_tasks.errors import InputError
from tom_tasks.files import read_text

SOURCE = PinnedFile(
    "https://raw.githubusercontent.com/ying-hui-he/Hi-ToM_dataset/"
    "56dda76fbbbcd510d51e91837fe19b7df2108562/Hi-ToM_data.json",
    size=2_267_625,
    sha256="1c4077bbcdf815b91dbb791b60dbce3920a98bd63317954ebf94a532d43cd573",
)
_RULES = {"trust": "last out", "entering": "reveals", "claims": "pairwise"}


def load_hitom(data: Path | None, split: str) -> list[Item]:
    path = data or fetch(SOURCE)
    path = path / "Hi-ToM_data.json" if path.is_dir() else path
    text = read_text(path)
    try:
        return [
            Item(
                id=str(row["sample_id"]),
                story=" ".join(re.findall(r"^\d+ (.+)", row["story"], re.M)),
                question=row["question"],
                choices=tuple(re.findall(r"[A-Z]\. ([^,]+)", row["choices"])),
                answer=row["answer"],
                group=f"order{row['question_order']}",
                rules=_RULES,
            )
            for row in json.loads(text)["data"]
            if row["prompting_type"] == "CoTP"
            and split in ("all", ("dev", "test")[row["sample_id"] % 2])
        ]
    except (ValueError, KeyError, TypeError) as error:
        hint = "give Hi-ToM_data.json from the Hi-ToM repository, or its folder"
        raise InputError(f"the data cannot be read ({error!r})", hint, place=str(path)) from None
