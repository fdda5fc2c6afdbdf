"""What every method returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bip.inference import EpisodePosterior, Posterior
from bip.plots.tables import Table, as_html, as_text, probability_table
from tom_tasks.language.perspective import Sentence


@dataclass(frozen=True, repr=False)
class Answer:
    """Each choice's probability, with how the story was read, or what the model reasoned."""

    probabilities: dict[str, float]
    method: str
    agent: str | None = None
    reading: Sequence[Sentence] = ()
    posterior: Posterior | EpisodePosterior | None = None
    reasoning: Sequence[str] = ()
    scenario: dict[str, Any] | None = (
        None  # a world that was read, for `bip.infer` or `bip.simulate`
    )
    because: Sequence[str] = ()

    @property
    def answer(self) -> str | None:
        """None where generated text was to be read, and named no choice."""
        best = max(self.probabilities, key=self.probabilities.__getitem__)
        return best if self.probabilities[best] else None

    def to_dict(self) -> dict[str, Any]:
        """What `bip ask --json` prints."""
        return {
            "answer": self.answer,
            "probabilities": self.probabilities,
            "method": self.method,
            "agent": self.agent,
            "reading": [{"text": s.text, "role": s.role} for s in self.reading],
            "reasoning": list(self.reasoning),
            "because": list(self.because),
            "scenario": self.scenario,
        }

    def __repr__(self) -> str:
        return as_text(self._tables())

    def _repr_html_(self) -> str:
        return as_html(self._tables())

    def _tables(self) -> list[Table]:
        reading = Table(("read as", "sentence"), [(s.role, s.text) for s in self.reading])
        choices = probability_table("choice", self.probabilities)
        choices = choices._replace(footer=f"answer ({self.method}): {self.answer or 'none'}")
        reasoning = Table(("reasoning",), [(text,) for text in self.reasoning])
        because = Table(("because",), [(text,) for text in self.because])
        return [table for table in (reading, reasoning, because, choices) if table.rows]
