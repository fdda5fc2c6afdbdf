"""YAML, read from its syntax tree: nothing is constructed, and `no` or `1.10` stays text."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NoReturn

import yaml

from tom_tasks.errors import InputError, quoted
from tom_tasks.files.record import MAX_NESTING, KeyPath, Record

MAX_VALUES = 200_000  # counted with aliases expanded
_CURLY_QUOTED = re.compile("\u201c([^\u201c\u201d]*)\u201d|\u2018([^\u2018]*)\u2019")
# Pasted from a web page, indentation and the space after a colon are often no-break spaces.
_NO_BREAK_SYNTAX = re.compile("^[ \u00a0-]+|:\u00a0", re.M)
_USE_QUOTES = "put straight quotes around the whole text"


def yaml_records(text: str, file: str) -> list[Record]:
    """A record for each document, or for each entry of a document that is a list."""
    text = _NO_BREAK_SYNTAX.sub(lambda gap: gap[0].replace("\u00a0", " "), text)
    try:
        documents = list(yaml.compose_all(text, Loader=yaml.BaseLoader))
    except yaml.MarkedYAMLError as error:
        # An unclosed quote or bracket is noticed far from where it opened.
        unclosed = "quoted" in str(error.context) or "flow" in str(error.context)
        mark = error.context_mark if unclosed else error.problem_mark
        tab = "'\\t'" in str(error.problem)
        raise InputError(
            f"this is not valid YAML: {error.problem}",
            "use spaces, not tabs"
            if tab
            else f"check the indentation; if a text holds a colon or a quote, {_USE_QUOTES}",
            place=f"{file}, line {mark.line + 1}" if mark else file,
        ) from None
    except yaml.reader.ReaderError as error:
        place = f"{file}, line {text.count(chr(10), 0, error.position) + 1}"
        raise InputError("there is a control character", "remove it", place=place) from None
    except RecursionError:
        raise InputError(f"values nest over {MAX_NESTING} deep", place=file) from None
    reader = _Reader(text, file)
    return [
        reader.record(node)
        for document in documents
        for node in (document.value if isinstance(document, yaml.SequenceNode) else [document])
        if node.value
    ]


@dataclass
class _Reader:
    text: str
    file: str
    values: int = 0
    lines: dict[KeyPath, int] = field(default_factory=dict)

    def record(self, node: yaml.Node) -> Record:
        self.lines = {}
        return Record(self._read(node, ()), self.file, self.lines)

    def _read(self, node: yaml.Node, path: KeyPath) -> Any:
        self.lines.setdefault(path, node.start_mark.line + 1)
        self.values += 1
        if len(path) > MAX_NESTING:
            self._refuse(node, f"values nest over {MAX_NESTING} deep")
        if self.values > MAX_VALUES:
            self._refuse(node, f"the file is over the limit of {MAX_VALUES:,} values", "split it")
        if not re.fullmatch(r"tag:yaml.org,2002:(str|seq|map|int|float)", node.tag):
            self._refuse(node, f"the tag {quoted(node.tag)} is not allowed", _USE_QUOTES)
        if isinstance(node, yaml.ScalarNode):
            return self._scalar(node)
        if isinstance(node, yaml.SequenceNode):
            self._check_commas(node)
            return [self._read(entry, (*path, index)) for index, entry in enumerate(node.value)]
        return self._mapping(node, path)

    def _mapping(self, node: yaml.Node, path: KeyPath) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        entries: dict[str, Any] = {}
        for key_node, value_node in node.value:
            if not isinstance(key_node, yaml.ScalarNode):
                self._refuse(key_node, "a key must be text", _USE_QUOTES)
            key = self._scalar(key_node)
            if key in entries:
                self._refuse(key_node, f"the key {quoted(key)} is given twice", "keep one")
            self.lines[(*path, key.lower())] = key_node.start_mark.line + 1
            value = self._read(value_node, (*path, key.lower()))
            if key == "<<" and isinstance(value, dict):
                merged = value
            else:
                entries[key] = value
        return merged | entries

    def _scalar(self, node: yaml.ScalarNode) -> str:
        if node.style:
            return node.value
        end = node.end_mark.index
        # In "room #5", YAML takes "#5" for a comment.
        if node.value[-1:].isalpha() and re.match(r" #\w", self.text[end : end + 3]):
            self._refuse(node, f'"#" cuts the text after {quoted(node.value)}', _USE_QUOTES)
        curled = _CURLY_QUOTED.fullmatch(node.value)
        return node.value[1:-1] if curled else node.value

    def _check_commas(self, node: yaml.SequenceNode) -> None:
        """Refuse `[Dana wants bread, butter and jam.]`, which YAML reads as two entries."""
        if not node.flow_style:
            return
        plain = [
            n.value if isinstance(n, yaml.ScalarNode) and not n.style else "" for n in node.value
        ]
        for first, second in pairwise(plain):
            unfinished = first.lstrip("\u201c")[:1].isupper() and first[-1] not in ".!?\u201d"
            if (
                unfinished
                and second[:1].islower()
                and any(t.endswith((".", "\u201d")) for t in plain)
            ):
                self._refuse(node, f"a comma splits the text after {quoted(first)}", _USE_QUOTES)

    def _refuse(self, node: yaml.Node, cause: str, hint: str | None = None) -> NoReturn:
        raise InputError(cause, hint, place=f"{self.file}, line {node.start_mark.line + 1}")
