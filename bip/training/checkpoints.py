"""A training run's folder: its settings, and Orbax checkpoints that survive a kill."""

import json
from pathlib import Path
from typing import Any

import jax
import numpy as np
import orbax.checkpoint as ocp

from tom_tasks.errors import InputError

_SETTINGS = "training.json"


class Checkpoints:
    """Every process reads them, and the first alone writes."""

    def __init__(self, folder: Path, settings: dict[str, Any], process: int) -> None:
        self._folder, self._process = folder, process
        self._settings = {"format": "bip-training", "version": 1, **settings}
        if folder.is_file():
            raise InputError("this is a file", "give a folder", place=str(folder))
        if (folder / _SETTINGS).exists():
            self._require_same()
        elif any(folder.glob("adapter_*")):
            raise InputError(
                "this folder holds another adapter", "choose another", place=str(folder)
            )

    def _require_same(self) -> None:
        try:
            stored = dict(json.loads((self._folder / _SETTINGS).read_text(encoding="utf-8-sig")))
        except (ValueError, TypeError):
            stored = {}
        for key, value in json.loads(json.dumps(self._settings)).items():
            if stored.get(key) != value:
                message = f'this folder was trained with another "{key}"'
                hint = "use the same settings to resume, or choose another folder"
                raise InputError(message, hint, place=str(self._folder))

    def _manager(self) -> ocp.CheckpointManager:
        alone = ocp.options.MultiprocessingOptions(
            self._process, {self._process}, f"bip{self._process}"
        )
        options = ocp.CheckpointManagerOptions(
            max_to_keep=1,
            create=False,
            enable_async_checkpointing=False,
            multiprocessing_options=alone,
        )
        return ocp.CheckpointManager((self._folder / "checkpoints").resolve(), options=options)

    def restore(self, state: Any) -> tuple[int, Any]:
        """The latest step and state, or 0 and the one given."""
        if not (self._folder / "checkpoints").is_dir():
            return 0, state
        with self._manager() as manager:
            if (step := manager.latest_step()) is None:
                return 0, state
            like = jax.tree.map(np.asarray, state)
            return step, manager.restore(step, args=ocp.args.StandardRestore(like))

    def save(self, step: int, state: Any) -> None:
        if self._process:
            return
        (self._folder / "checkpoints").mkdir(parents=True, exist_ok=True)
        partial = self._folder / f"{_SETTINGS}.partial"
        partial.write_text(json.dumps(self._settings, indent=2), encoding="utf-8")
        partial.replace(self._folder / _SETTINGS)
        with self._manager() as manager:
            manager.save(step, args=ocp.args.StandardSave(jax.tree.map(np.asarray, state)))
