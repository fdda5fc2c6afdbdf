"""Stories and minds, symbolically. Nothing here imports JAX or bip."""
