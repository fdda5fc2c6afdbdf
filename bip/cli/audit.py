"""`bip audit`."""

import bip
from bip.cli import options
from bip.cli.terminal import show


def audit(
    source: options.Source,
    data: options.Data = None,
    split: options.Split = "all",
    only: options.Only = None,
    limit: options.Limit = None,
    as_json: options.Json = False,
) -> None:
    """List the items whose label the simulator disputes."""
    show(bip.audit(bip.load_items(source, data=data, split=split, only=only, limit=limit)), as_json)
