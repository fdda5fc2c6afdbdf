"""ToMi (Le, Boureau and Nickel, 2019; CC BY-NC). Its val part is dev."""

import re
import zipfile
from pathlib import Path

from tom_tasks.datasets.download import PinnedFile, fetch
from tom_tasks.datasets.item import Item
from tom_tasks.errors import InputError
from tom_tasks.language.sentences import as_sentence

SOURCE = PinnedFile(
    "https://raw.githubusercontent.com/facebookresearch/ToMi/"
    "dea2bca9b366c41cdab0bd717353cc02453e193e/tomi_balanced_story_types.zip",
    size=403_507,
    sha256="d8389ecf09749b4a49c56752a8ce44afac8c3d363391b5c29c8fa7032613ece6",
)
_PARTS = {"dev": ("val",), "test": ("test",), "all": ("train", "val", "test")}
_PLACE = re.compile(r"(?:is in|moved .+ to) the (\S+?)\.")
_HINT = "give tomi_balanced_story_types.zip from the ToMi repository, or its folder"


def load_tomi(data: Path | None, split: str) -> list[Item]:
    path = data or fetch(SOURCE)
    try:
        files = _files(path)
        return [item for part in _PARTS[split] for item in _items(part, files)]
    except (OSError, zipfile.BadZipFile, KeyError, ValueError, IndexError) as error:
        raise InputError(f"the data cannot be read ({error})", _HINT, place=str(path)) from None


def _files(path: Path) -> dict[str, Path | zipfile.Path]:
    """By name, from the archive, its folder, or the folder that it was unpacked into."""
    archive = next(path.glob("tomi*.zip"), None) if path.is_dir() else path
    if archive is None:
        return {file.name: file for file in path.rglob("fb_all_*")}
    opened = zipfile.ZipFile(archive)
    return {Path(name).name: zipfile.Path(opened, name) for name in opened.namelist()}


def _items(part: str, files: dict[str, Path | zipfile.Path]) -> list[Item]:
    text, trace = (
        files[f"fb_all_{part}.{kind}"].read_text(encoding="utf-8-sig") for kind in ("txt", "trace")
    )
    kinds, story, items = iter(trace.split()), list[str](), list[Item]()
    for line in filter(str.strip, text.splitlines()):
        sentence, *label = line.strip().partition(" ")[2].split("\t")
        if not label:
            story.append(as_sentence(sentence))
            continue
        told, kind = " ".join(story), next(kinds, "").split(",")[-2]
        items.append(
            Item(
                id=f"{part}-{len(items)}",
                story=told,
                question=sentence,
                choices=tuple(sorted({*_PLACE.findall(told)})),
                answer=label[0],
                group=re.sub(r"_\d", "", kind),
            )
        )
        story = []
    return items
