"""The notebooks run, on a tiny model, and draw their figures."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[1]
RATINGS = ROOT.parent / "shared" / "data" / "baker2017"


def figures(notebook):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
    return sum("image/png" in output.get("data", {}) for output in outputs)


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda p: p.stem)
def test_notebook(path, tiny_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("BIP_QUICK", str(tiny_folder))
    monkeypatch.setenv("BIP_FOODTRUCKS", str(RATINGS))
    notebook = nbformat.read(path, 4)
    if not RATINGS.is_dir():
        notebook.cells = [
            c for c in notebook.cells if "needs-data" not in c.metadata.get("tags", ())
        ]
    stored = figures(notebook)
    NotebookClient(notebook, timeout=900, resources={"metadata": {"path": tmp_path}}).execute()
    assert figures(notebook) == stored > 0
