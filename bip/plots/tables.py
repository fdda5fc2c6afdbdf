"""Tables for a terminal and a notebook. Cells are always text, never markup."""

import io
import re
from collections.abc import Mapping, Sequence
from html import escape
from itertools import zip_longest
from typing import NamedTuple

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

_BAR_WIDTH = _LEAST_TEXT_WIDTH = 12


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: Sequence[int] = ()
    footer: str = ""


def bar(probability: float) -> str:
    return "█" * round(probability * _BAR_WIDTH)


def probability_table(title: str, probabilities: Mapping[str, float]) -> Table:
    rows = [(text, f"{p:.3f}", bar(p)) for text, p in probabilities.items()]
    return Table((title, "probability", ""), rows, numeric=(1,))


def rows_table(rows: Sequence[Mapping[str, str | float]]) -> Table:
    cells = [[v if isinstance(v, str) else f"{v:.3f}" for v in row.values()] for row in rows]
    numeric = [index for index, value in enumerate(rows[0].values()) if not isinstance(value, str)]
    return Table(list(rows[0]), cells, numeric)


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def as_text(tables: Sequence[Table]) -> str:
    page = io.StringIO()
    console = Console(file=page, force_jupyter=False, color_system=None)
    screen = console.width
    for table in tables:
        console.width = max(screen, _least_width(table))
        grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for index, title in enumerate(table.header):
            is_number = index in table.numeric
            grid.add_column(
                Text(printable(title)),
                justify="right" if is_number else "left",
                no_wrap=is_number or not title,
                overflow="fold",
            )
        for row in table.rows:
            grid.add_row(*(Text(printable(cell)) for cell in row))
        console.print(grid, Text(f"\n{printable(table.footer)}\n" if table.footer else ""))
    return "\n".join(line.rstrip() for line in page.getvalue().splitlines()).rstrip()


def _least_width(table: Table) -> int:
    """A line that runs over the screen is better than one that loses its label or its digits."""
    columns = zip_longest(table.header, *table.rows, fillvalue="")
    widths = (max(map(len, column)) for column in columns)
    kept = (w if i in table.numeric else min(w, _LEAST_TEXT_WIDTH) for i, w in enumerate(widths))
    return sum(width + 3 for width in kept) - 3


def as_html(tables: Sequence[Table]) -> str:
    def row(table: Table, cells: Sequence[str], tag: str) -> str:
        sides = ["right" if index in table.numeric else "left" for index in range(len(cells))]
        return "".join(
            f'<{tag} style="text-align: {side}">{escape(cell)}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )

    # The classes keep MathJax from reading "$5 or $6" as a formula.
    return "".join(
        '<table class="tex2jax_ignore mathjax_ignore">'
        f"<thead><tr>{row(table, table.header, 'th')}</tr></thead><tbody>"
        + "".join(f"<tr>{row(table, cells, 'td')}</tr>" for cells in table.rows)
        + "</tbody></table>"
        + (f"<p>{escape(table.footer)}</p>" if table.footer else "")
        for table in tables
    )
