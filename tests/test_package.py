"""The wheel that users install."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import pytest
from serving import served

import bip

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    work = tmp_path_factory.mktemp("wheel")
    litter = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist")
    shutil.copytree(ROOT, work / "source", symlinks=True, ignore=litter)
    # Without --wheel, build makes the wheel from the sdist, so this checks both.
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", work, work / "source"]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(work.glob("bip_tom-*.whl"))) as wheel:
        wheel.extractall(work / "site")
    return work / "site"


def test_it_holds_every_module_and_example_and_nothing_else(installed):
    def files(root, folder):
        paths = (path for path in (root / folder).rglob("*") if path.is_file())
        return {path.relative_to(root) for path in paths if "__pycache__" not in path.parts}

    expected = files(ROOT, "bip") | files(ROOT, "tom_tasks")
    expected |= {"bip" / path for path in files(ROOT, "models")}
    assert {path for path in files(installed, ".") if "dist-info" not in path.parts[0]} == expected


def test_it_runs_beside_a_users_models_without_the_oracles(installed, tiny_folder, tmp_path):
    (tmp_path / "models").mkdir()
    (tmp_path / "models" / "__init__.py").write_text("OWNER = 'user'")
    script = f"""
import sys
sys.modules.update(torch=None, transformers=None, funsor=None, arviz=None)
sys.path.insert(1, {str(installed)!r})
import bip.cli, bip.models, models
assert models.OWNER == "user" and bip.models.__file__.startswith({str(installed)!r})
bip.cli.main()
"""
    arguments = ["infer", installed / "bip/examples/bakery.yaml", "--model", tiny_folder, "--json"]
    printed = subprocess.check_output([sys.executable, "-c", script, *arguments], cwd=tmp_path)
    assert sum(json.loads(printed)["beliefs"].values()) == pytest.approx(1)


def test_every_export_resolves():
    assert [getattr(bip, name).__name__ for name in bip.__all__] == bip.__all__


def test_the_workbench_runs_from_it_without_a_model(installed, tmp_path):
    prelude = f"import sys; sys.path.insert(0, {str(installed)!r}); import bip; assert bip.__file__.startswith(sys.path[0])"
    with (
        served("./missing", prelude, cwd=tmp_path) as url,
        httpx.Client(base_url=url, trust_env=False) as client,
    ):
        assert [
            client.get(path).status_code
            for path in ("/", "/scene.js", "/api/lessons", "/api/exercise")
        ] == [200] * 4
