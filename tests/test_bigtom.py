"""The BigToM loader against the conditions that its authors published, and its download."""

import csv
import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

import bip
from tom_tasks.datasets.bigtom import SOURCE
from tom_tasks.datasets.download import PinnedFile, fetch


def test_every_condition_equals_the_published_one(bigtom_folder):
    items = bip.load_items("bigtom", data=bigtom_folder)
    groups = {item.group for item in items}
    assert len(groups) == 24
    for group in groups:
        with (bigtom_folder / "conditions" / group / "stories.csv").open(encoding="utf-8") as file:
            published = [[cell.split() for cell in row] for row in csv.reader(file, delimiter=";")]
        ours = [
            [text.split() for text in (i.story, i.question, i.answer, *set(i.choices) - {i.answer})]
            for i in items
            if i.group == group
        ]
        assert ours == published, group


def test_splits_share_no_story_and_order_gives_nothing_away(bigtom_folder):
    dev, test = (bip.load_items("bigtom", data=bigtom_folder, split=s) for s in ("dev", "test"))
    assert len(dev) == len(test) == 2400
    assert {int(item.id.split("/")[1]) % 2 for item in dev} == {0}
    assert not {item.story for item in dev} & {item.story for item in test}
    assert sum(item.answer == item.choices[0] for item in test) == pytest.approx(1200, abs=100)


def test_the_pin_is_the_published_file(bigtom_folder):
    data = (bigtom_folder / "bigtom.csv").read_bytes()
    assert (len(data), hashlib.sha256(data).hexdigest()) == (SOURCE.size, SOURCE.sha256)


def test_another_file_is_refused(save):
    with pytest.raises(bip.InputError, match="line 1: this is not a BigToM template"):
        bip.load_items("bigtom", data=save("bigtom.csv", "story;question;right;wrong\n"))


def test_a_download_is_checked_and_kept(save, tmp_path, monkeypatch):
    monkeypatch.setenv("BIP_CACHE", str(tmp_path / "cache"))
    save("data.csv", "a;b")
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{site.server_port}/data.csv"
        pinned = PinnedFile(url, 3, hashlib.sha256(b"a;b").hexdigest())
        with pytest.raises(bip.InputError, match="does not match its checksum"):
            fetch(pinned._replace(sha256="0" * 64))
        with pytest.raises(bip.InputError, match="the download failed"):
            fetch(pinned._replace(url=f"{url}.missing"))
        fetch(pinned)
        site.shutdown()
    assert fetch(pinned).read_text() == "a;b"
