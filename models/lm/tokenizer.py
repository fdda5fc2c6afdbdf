"""Text and chats to tokens. Control tokens typed by a user stay text."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NoReturn

import tokenizers

from bip.models.errors import ModelError
from bip.models.lm.checkpoint import Checkpoint

if TYPE_CHECKING:
    import jinja2

# Templates that print today's date would otherwise change every result overnight.
_TEMPLATE_DATE = date(2024, 7, 26)
# Text is tokenised apart on either side of this mark. No valid text holds a lone surrogate.
_BREAK = "\ud800"


@dataclass(frozen=True)
class Chat:
    """(role, content) turns for the model's chat template, and the first words of its reply."""

    turns: tuple[tuple[str, str], ...]
    reply: str = ""
    thinking: bool = False


class Tokenizer:
    def __init__(self, checkpoint: Checkpoint) -> None:
        path = checkpoint.path("tokenizer.json")
        try:
            self._backend = tokenizers.Tokenizer.from_file(str(path))
        except Exception as error:  # tokenizers raises nothing narrower
            raise ModelError(f"tokenizer.json cannot be read: {error}") from None
        self._backend.no_truncation()
        self._backend.no_padding()
        self._settings = checkpoint.settings("tokenizer_config.json")
        self._template = checkpoint.text("chat_template.jinja") or _default_template(self._settings)
        self._control = _control_pattern(self._backend)

        probe = self._backend.encode("a")
        self._opening = probe.ids[:1] if probe.special_tokens_mask[:1] == [1] else []
        ids = checkpoint.settings("config.json") | checkpoint.settings("generation_config.json")
        self.end_tokens = _as_tuple(ids.get("eos_token_id"))
        self._start_tokens = _as_tuple(ids.get("bos_token_id")) or self.end_tokens

    @property
    def vocab_size(self) -> int:
        return self._backend.get_vocab_size()

    @property
    def start_token(self) -> int:
        """What the first token of a text is conditioned on, where the tokenizer adds no BOS."""
        if not self._start_tokens:
            raise ModelError("this model has no start token, so a context cannot be empty")
        return self._start_tokens[0]

    def encode(self, prompts: Sequence[tuple[str | Chat, str]]) -> list[list[int]]:
        """The tokens of each context, tokenised together with the text that follows it."""
        openings, texts = [], []
        for context, following in prompts:
            opening, framed, unframed = self._frame(context)
            openings.append(opening)
            texts.append((framed + self._as_text(unframed + following)).split(_BREAK))
        pieces = list(dict.fromkeys(piece for text in texts for piece in text))
        encodings = self._backend.encode_batch_fast(pieces, add_special_tokens=False)
        ids = {piece: encoding.ids for piece, encoding in zip(pieces, encodings, strict=True)}
        return [
            opening + [token for piece in text for token in ids[piece]]
            for opening, text in zip(openings, texts, strict=True)
        ]

    def decode(self, tokens: Sequence[int]) -> str:
        return self._backend.decode(list(tokens))

    def tokens_with(self, characters: str) -> set[int]:
        """Every token whose text holds one of these characters."""
        texts = self._backend.decode_batch([[token] for token in range(self.vocab_size)])
        return {token for token, text in enumerate(texts) if set(text) & set(characters)}

    def _frame(self, context: str | Chat) -> tuple[list[int], str, str]:
        """Opening tokens, text with live control tokens, and the plain text after that."""
        if isinstance(context, str):
            return self._opening, "", context
        if self._template is None:
            turns = "".join(f"{content}\n\n" for _, content in context.turns)
            return self._opening, "", turns + context.reply
        # A template writes its own BOS.
        return [], self._render(context), context.reply

    def _as_text(self, text: str) -> str:
        return self._control.sub(lambda match: _BREAK.join(match[0]), text)

    def _render(self, chat: Chat) -> str:
        named = {name: self._settings.get(name) for name in ("bos_token", "eos_token")}
        return self._compiled_template.render(
            messages=[{"role": role, "content": self._as_text(text)} for role, text in chat.turns],
            add_generation_prompt=True,
            enable_thinking=chat.thinking,
            tools=None,
            **{name: t["content"] if isinstance(t, dict) else t for name, t in named.items() if t},
        )

    @cached_property
    def _compiled_template(self) -> "jinja2.Template":
        from jinja2.sandbox import ImmutableSandboxedEnvironment

        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        environment.filters["tojson"] = partial(json.dumps, ensure_ascii=False)
        helpers = {"strftime_now": _TEMPLATE_DATE.strftime, "raise_exception": _refuse_chat}
        return environment.from_string(self._template or "", globals=helpers)


def _default_template(settings: dict[str, Any]) -> str | None:
    template = settings.get("chat_template")
    if isinstance(template, list):
        return {entry["name"]: entry["template"] for entry in template}.get("default")
    return template


def _control_pattern(backend: tokenizers.Tokenizer) -> re.Pattern[str]:
    # Qwen3 does not flag <think> as special, yet it steers the model like one.
    names = [
        re.escape(token.content)
        for token in backend.get_added_tokens_decoder().values()
        if token.special or re.fullmatch("<.+>", token.content)
    ]
    return re.compile("|".join(names) or "(?!)")


def _as_tuple(ids: int | list[int] | None) -> tuple[int, ...]:
    return (ids,) if isinstance(ids, int) else tuple(ids or ())


def _refuse_chat(message: str) -> NoReturn:
    raise ModelError(f"the model's chat template refused the prompt: {message}")
