"""Drawing tokens from stored logits, which stay on the device."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int, UInt32

# The vocabulary is drawn from in two stages, a group and then a token in it, so a draw needs
# a few hundred random numbers and not one for every token.
GROUP_SIZE = 256


class Draw(NamedTuple):
    token: int
    log_prob: float  # under the model itself
    log_z: float  # log of the sum over tokens of p^alpha


def padded_vocab(vocab_size: int) -> int:
    return -(-vocab_size // GROUP_SIZE) * GROUP_SIZE


def store_log_probs(
    cache: Float[Array, "row padded"],
    rows: Int[Array, " token"],
    logits: Float[Array, "vocab token"],
) -> Float[Array, "row padded"]:
    """A row out of range is padding, and is dropped."""
    log_probs = jax.nn.log_softmax(logits.T, axis=-1)
    padding = ((0, 0), (0, cache.shape[1] - len(logits)))
    return cache.at[rows].set(jnp.pad(log_probs, padding, constant_values=-jnp.inf), mode="drop")


@jax.jit
def draw_tokens(
    table: Float[Array, "row padded"],
    rows: Int[Array, " draw"],
    alphas: Float[Array, " draw"],
    keys: UInt32[Array, "draw 2"],
    positions: Int[Array, " draw"],
) -> tuple[Int[Array, " draw"], Float[Array, " draw"], Float[Array, " draw"]]:
    """A token from p^alpha / Z for each row, with its log p and log Z. Infinite alpha is greedy.

    Gumbel noise decides, not an inverse CDF: rounding that differs with the batch's shape then
    changes a draw only where two tokens all but tie.
    """

    def draw(row: Array, alpha: Array, key: Array, position: Array) -> tuple[Array, Array, Array]:
        log_probs = table[row].reshape(-1, GROUP_SIZE)
        greedy = jnp.isinf(alpha)
        power = jnp.where(greedy, 1.0, alpha)
        peaks = log_probs.max(axis=1)
        masses = jnp.exp(power * (log_probs - peaks.max())).sum(axis=1)
        key = jax.random.fold_in(jax.random.wrap_key_data(key, impl="threefry2x32"), position)
        noise = jnp.where(greedy, 0.0, jax.random.gumbel(key, (len(masses) + GROUP_SIZE,)))
        group = jnp.argmax(jnp.where(greedy, peaks, jnp.log(masses)) + noise[GROUP_SIZE:])
        member = jnp.argmax(power * log_probs[group] + noise[:GROUP_SIZE])
        log_z = power * peaks.max() + jnp.log(masses.sum())
        return group * GROUP_SIZE + member, log_probs[group, member], log_z

    return jax.vmap(draw)(rows, alphas, keys, positions)
