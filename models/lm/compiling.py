"""jit for the decoder's stages, tuned to the size of a pass. Both update a `cache` in place."""

import functools
import inspect
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax


def keep_compiled_code(folder: Path) -> None:
    """Between runs, unless JAX is already told where."""
    if "JAX_COMPILATION_CACHE_DIR" not in os.environ:
        jax.config.update("jax_compilation_cache_dir", str(folder / "compiled"))
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)


@functools.cache
def decode_jit(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a few tokens."""
    return jax.jit(function, donate_argnames=_cache_argument(function))


@functools.cache
def prefill_jit(function: Callable[..., Any]) -> Callable[..., Any]:
    """For many tokens, at the top level: JAX refuses compiler options inside a transformation."""
    donated = _cache_argument(function)
    return jax.jit(function, donate_argnames=donated, compiler_options=_prefill_options())


def _cache_argument(function: Callable[..., Any]) -> set[str]:
    return {"cache"} & set(inspect.signature(function).parameters)


@functools.cache
def _prefill_options() -> dict[str, Any]:
    # On a CPU, XLA's own kernels beat its YNNPACK fusions on many tokens, and lose on a few.
    options = {"xla_cpu_experimental_ynn_fusion_type": ""}
    try:
        jax.jit(lambda: 0, compiler_options=options)()
    except jax.errors.JaxRuntimeError:  # the option is experimental, and may go
        return {}
    return options
