"""Finding a checkpoint's files, in a folder or on the Hugging Face hub."""

import json
import re
from pathlib import Path
from typing import Any

from bip.models.errors import ModelError

_SETTINGS = [
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "chat_template.jinja",
    "model.safetensors.index.json",
]
_HUB_ID = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*")


class Checkpoint:
    """A hub model is fetched as its files are needed, so an unsupported one costs no weights."""

    def __init__(self, source: str | Path) -> None:
        self.name = str(source)
        self._folder = Path(source).expanduser()
        self._on_hub = not self._folder.is_dir()
        if self._on_hub:
            if self._folder.exists() or not _HUB_ID.fullmatch(self.name):
                raise ModelError(
                    "this is neither a folder nor a hub id",
                    "give the folder that holds config.json, or an id such as owner/name",
                )
            self._folder = _cached(self.name) or _download(self.name, _SETTINGS)

    @property
    def revision(self) -> str | None:
        """The hub's commit, which names the snapshot's folder."""
        return self._folder.name if self._on_hub else None

    def path(self, name: str) -> Path:
        if not (self._folder / name).is_file():
            raise ModelError(
                f"there is no {name}",
                "a checkpoint needs config.json, tokenizer.json and safetensors weights: save the"
                " model and its tokenizer with transformers' save_pretrained",
            )
        return self._folder / name

    def text(self, name: str) -> str | None:
        """The contents of a file that a checkpoint may lack."""
        path = self._folder / name
        return path.read_text(encoding="utf-8-sig") if path.is_file() else None

    def settings(self, name: str, *, required: bool = False) -> dict[str, Any]:
        if required:
            self.path(name)
        try:
            settings = json.loads(self.text(name) or "{}")
        except ValueError as error:
            raise ModelError(f"{name} is not valid JSON: {error}") from None
        if not isinstance(settings, dict):
            raise ModelError(f"{name} does not hold a JSON object")
        return settings

    def weight_files(self) -> list[Path]:
        names = _weight_names(self.settings("model.safetensors.index.json"))
        if self._on_hub and not all((self._folder / name).is_file() for name in names):
            self._folder = _download(self.name, names)
        return [self.path(name) for name in names]


def _weight_names(index: dict[str, Any]) -> list[str]:
    return sorted(set(index.get("weight_map", {}).values())) or ["model.safetensors"]


def _cached(hub_id: str) -> Path | None:
    """A snapshot that needs no network. Weights come last, so they show that it is whole."""
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(hub_id, "config.json")
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    needed = ("model*.safetensors", "tokenizer.json", "tokenizer_config.json")
    return folder if all(any(folder.glob(pattern)) for pattern in needed) else None


def _download(hub_id: str, names: list[str]) -> Path:
    from huggingface_hub import errors, snapshot_download

    try:
        return Path(snapshot_download(hub_id, allow_patterns=names))
    except errors.GatedRepoError:
        raise ModelError(
            "the model is gated",
            f"accept its licence at https://huggingface.co/{hub_id}, then run `hf auth login`",
        ) from None
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise ModelError(
            "there is no such folder, and no such model on the hub",
            "check the spelling; for a private model, run `hf auth login`",
        ) from None
    except (OSError, errors.HTTPError) as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise ModelError(
            f"the model is not on this machine and could not be downloaded ({cause})",
            "check the name and the network, or give a folder that holds the checkpoint",
        ) from None
