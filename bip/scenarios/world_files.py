"""From a record that names a world, or a world's file, to an episode."""

from dataclasses import replace
from pathlib import Path

from bip.inference.claims import condition
from bip.models.errors import ModelError
from bip.models.worlds.world import Episode, StepError
from bip.scenarios.world_schemas import SCHEMAS, Built
from tom_tasks.errors import InputError, quoted, suggest
from tom_tasks.files import Record, read_records


class EpisodeReader:
    """Episodes that one reader reads share their worlds' files and plans."""

    def __init__(self) -> None:
        self._built: Built = {}
        self._files: dict[Path, Record] = {}

    def read(self, record: Record) -> Episode:
        kind = str(record.get("world")).strip()
        if record.file and Path(kind).suffix:
            record = self._with_world_file(record, Path(record.file).parent / kind)
            kind = str(record.get("world")).strip()
        if kind.lower() not in SCHEMAS:
            place = record.place(("world",))
            raise InputError(f"unknown world {quoted(kind)}", suggest(kind, SCHEMAS), place=place)
        scenario = record.validate(SCHEMAS[kind.lower()])
        key: tuple[str, ...] = ()
        try:
            world, claims = scenario.build(self._built), scenario.given.claims()
            key = ("given",)
            for claim in claims:
                condition(world, world.start, 0, claim)
            return Episode(world, scenario.actions, claims, scenario.id, scenario.agent)
        except ModelError as error:
            path = ("actions", error.step - 1) if isinstance(error, StepError) else key
            raise InputError.at(record.place(path), error) from None

    def _with_world_file(self, record: Record, path: Path) -> Record:
        """The file's keys, but for its id and those that the record sets."""
        if path not in self._files:
            base, *others = read_records(path, (), ())
            if others or Path(str(base.get("world"))).suffix:
                raise InputError("a world's file must describe one world itself", place=str(path))
            self.read(base)  # so that its own faults are reported at its own lines
            self._files[path] = base
        base = self._files[path]
        inherited, own = (
            {
                str(key).strip().lower(): value
                for key, value in r.data.items()
                if value not in (None, "")
            }
            for r in (base, record)
        )
        kept = {key: value for key, value in inherited.items() if key not in ("id", "actions")}
        return replace(record, data=kept | own | {"world": base.get("world")})
