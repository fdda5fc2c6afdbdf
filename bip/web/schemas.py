"""The API's request bodies, with their limits."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

MAX_BODY_BYTES = 64 * 1024


def _whole(text: str) -> str:
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise ValueError("it holds half of a Unicode character")
    return text


_Line = Annotated[str, Field(min_length=1, max_length=400), AfterValidator(_whole)]
_Prose = Annotated[str, Field(max_length=4000), AfterValidator(_whole)]
_Lines = Annotated[list[_Line], Field(max_length=8)]
_EXAMPLE = "Ann and Bo are in the hall. The key is in the box. Bo leaves. Ann moves it to the tin."


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class StoryRequest(_Body):
    story: _Prose = Field(examples=[_EXAMPLE])
    entering: Literal["reveals", "hides"] | None = None


class SimulateRequest(StoryRequest):
    steps: int = Field(default=6, ge=1, le=8)


class QuestionRequest(StoryRequest):
    question: _Line = Field(examples=["Where will Bo look for the key?"])


class InferRequest(_Body):
    context: _Prose = ""
    goals: _Lines = []
    beliefs: _Lines = []
    actions: Annotated[_Lines, Field(min_length=1)]


class AskRequest(_Body):
    story: _Prose
    question: _Line
    choices: Annotated[_Lines, Field(min_length=2)]
    method: Literal["auto", "inverse", "direct", "simtom", "symbolic"] = "auto"


class SampleRequest(_Body):
    prompt: Annotated[_Prose, Field(min_length=1)]
    max_new_tokens: int = Field(default=96, ge=1, le=256)
    blocks: int = Field(default=4, ge=1, le=16)
    steps: int = Field(default=6, ge=1, le=16)
    seed: int = Field(default=0, ge=0, le=2**31)


class Refusal(BaseModel):
    error: str
    hint: str | None = None
