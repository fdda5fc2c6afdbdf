"""`bip ask`."""

from typing import Annotated

import typer

import bip
from bip.cli import options
from bip.cli.terminal import progress_bar, show
from bip.models.lm import DEFAULT_MODEL


def ask(
    story: Annotated[str, typer.Option(metavar="TEXT", help="What happened, in English prose.")],
    question: Annotated[str, typer.Option(metavar="TEXT", help="About someone in the story.")],
    choices: Annotated[list[str], typer.Option("--choice", metavar="TEXT", help="Two or more.")],
    method: options.Method = "auto",
    rules: Annotated[
        list[str] | None,
        typer.Option("--rule", metavar="NAME:VALUE", help="A world rule, such as entering:hides."),
    ] = None,
    policy_name: options.PolicyName = None,
    parameters: options.Parameters = None,
    prompts: options.Prompts = None,
    temperature: options.Temperature = None,
    max_new_tokens: options.MaxNewTokens = 512,
    blocks: options.Blocks = 16,
    steps: options.Steps = 10,
    particles: options.Particles = 16,
    read: options.Read = "scored",
    memory: options.Memory = 4.0,
    model: options.Model = DEFAULT_MODEL,
    adapter: options.Adapter = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Answer a question about what someone in a story believes or wants."""
    from bip.reasoning.methods import require_method
    from tom_tasks.datasets import Problem
    from tom_tasks.files import Record

    Record({"story": story, "question": question, "choices": choices}).validate(Problem)
    require_method(method)
    policy = options.make_policy(policy_name, prompts)
    fitted = options.make_parameters(parameters, temperature=temperature)
    reasoning = bip.Reasoning(max_new_tokens, blocks, steps, particles, read, memory)
    loaded = options.model_when_needed(model, adapter)
    with progress_bar() as progress:
        answer = bip.ask(
            story,
            question,
            choices,
            rules=rules,
            method=method,
            model=loaded,
            policy=policy,
            parameters=fitted,
            reasoning=reasoning,
            seed=seed,
            progress=progress,
        )
    show(answer, as_json)
