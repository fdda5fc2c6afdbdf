"""The routes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from bip.scenarios.schema import Scenario, latents_of
from bip.version import __version__
from bip.web import builder, schemas, stories, trainer
from bip.web.guards import Guard
from bip.web.jobs import Jobs, QueueFullError
from tom_tasks.datasets import Problem
from tom_tasks.errors import InputError
from tom_tasks.files import Record

_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": schemas.Refusal} for status in (400, 403, 404, 413, 422, 429)
}
_symbolic = APIRouter(tags=["symbolic"])
_queued = APIRouter(tags=["language model"])


# Quick work runs on the event loop: threads would only fight over the interpreter.
@_symbolic.post("/story")
async def read_story(request: schemas.StoryRequest) -> JSONResponse:
    """Each sentence as it was read, and the scene at the start and after each."""
    return JSONResponse(stories.read(request))


@_symbolic.post("/question")
async def answer_question(request: schemas.QuestionRequest) -> JSONResponse:
    """The simulator's answer, with the events and sentences behind it."""
    return JSONResponse(stories.reply(request))


@_symbolic.post("/simulate")
def simulate(request: schemas.SimulateRequest) -> JSONResponse:
    """What the characters choose to do next, why, and the scene after each step."""
    return JSONResponse(stories.run_on(request))


@_symbolic.get("/vocabulary")
async def vocabulary() -> JSONResponse:
    """The sentences and words that the drop-downs offer."""
    return JSONResponse({"forms": builder.FORMS, "words": builder.WORDS})


@_symbolic.get("/lessons")
async def lessons() -> JSONResponse:
    return JSONResponse({"lessons": trainer.lessons(), "levels": len(trainer.LEVELS)})


@_symbolic.get("/exercise")
def exercise(
    level: Annotated[int, Query(ge=1, le=len(trainer.LEVELS))] = 1,
    seed: Annotated[int, Query(ge=0, le=2**31)] = 0,
) -> JSONResponse:
    """A generated story with one question."""
    return JSONResponse(trainer.exercise(level, seed))


@_queued.post("/jobs/infer", status_code=202)
async def start_inference(body: schemas.InferRequest, request: Request) -> dict[str, Any]:
    """Its result is `log_likelihood[action][goal][belief]`."""
    if not latents_of(Record(body.model_dump()).validate(Scenario)):
        raise InputError("there is nothing to infer", "add some goals or beliefs")
    return request.app.state.jobs.submit("infer", body.model_dump())


@_queued.post("/jobs/ask", status_code=202)
async def start_asking(body: schemas.AskRequest, request: Request) -> dict[str, Any]:
    """Its result is what `bip ask --json` prints."""
    Record(body.model_dump(exclude={"method"})).validate(Problem)
    return request.app.state.jobs.submit("ask", body.model_dump())


@_queued.post("/jobs/sample", status_code=202)
async def start_sampling(body: schemas.SampleRequest, request: Request) -> dict[str, Any]:
    """While it anneals, `live` has the current text, and each step's temperature."""
    return request.app.state.jobs.submit("sample", body.model_dump())


@_queued.get("/jobs/{job}")
async def job_state(job: str, request: Request) -> dict[str, Any]:
    """`status` is waiting, running, done, failed or cancelled."""
    return _found(request.app.state.jobs.state(job))


@_queued.delete("/jobs/{job}")
async def cancel_job(job: str, request: Request) -> dict[str, Any]:
    return _found(request.app.state.jobs.cancel(job))


def _found(state: dict[str, Any] | None) -> dict[str, Any]:
    if state is None:
        raise HTTPException(404, "there is no such job")
    return state


async def _refuse(request: Request, error: Exception) -> JSONResponse:
    status, message, headers = 422, str(error), None
    hint = "".join(getattr(error, "__notes__", ())).removeprefix("hint: ") or None
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        message = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    elif isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, QueueFullError):
        status, hint, headers = 429, "wait for one to end, or cancel one", {"Retry-After": "5"}
    printable = message.encode(errors="replace").decode()
    return JSONResponse({"error": printable, "hint": hint}, status, headers)


def create_app(model: str, adapter: str | None) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.jobs = Jobs(model, adapter)
        yield
        app.state.jobs.close()

    # FastAPI's own documentation pages load scripts from other hosts.
    app = FastAPI(
        title="bip", version=__version__, lifespan=lifespan, docs_url=None, redoc_url=None
    )
    for router in (_symbolic, _queued):
        app.include_router(router, prefix="/api", responses=_REFUSALS)
    for kind in (InputError, RequestValidationError, HTTPException, QueueFullError):
        app.add_exception_handler(kind, _refuse)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    app.add_middleware(Guard)
    return app
