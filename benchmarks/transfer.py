"""Accuracy before and after tuning, by domain, on unseen skeletons: as backbones, and as prose."""

import json
import tempfile
from pathlib import Path

from common import parser

import bip
from bip.plots.tables import Table, as_text


def main() -> None:
    arguments = parser(__doc__, "HuggingFaceTB/SmolLM2-135M-Instruct")
    arguments.add_argument("--adapter", required=True)
    arguments.add_argument("--domain", action="append", default=[], help="a name or a file")
    arguments.add_argument("--count", type=int, default=280)
    arguments.add_argument("--wording", default="model", help="of the prose: model or templates")
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "test.jsonl")
        settings = {"count": options.count, "domains": options.domain, "wording": options.wording}
        made = bip.generate(path, split="test", **settings)
        prose = bip.load_items(path)
    prose = [item.model_copy(update={"group": item.group.rpartition("/")[0]}) for item in prose]
    texts = {
        "backbone": [i.model_copy(update={"story": i.backbone}) for i in prose],
        "prose": prose,
    }
    plain, tuned = (bip.load_model(options.model, adapter=a) for a in (None, options.adapter))
    systems = {"model": (plain, "direct"), "tuned": (tuned, "direct"), "auto": (tuned, "auto")}
    columns = {}
    for text, items in texts.items():
        for name, (model, method) in systems.items():
            result = bip.evaluate(items, method=method, model=model)
            parts = result.groups | {"all": result}
            columns[f"{name}, {text}"] = {domain: part.accuracy for domain, part in parts.items()}
    rows = [(d, *(f"{100 * column[d]:.1f}" for column in columns.values())) for d in parts]
    table = as_text([Table(("domain", *columns), rows, range(1, 7))])
    print(json.dumps({"retold": made.retold, **columns}) if options.json else table)


if __name__ == "__main__":
    main()
