"""`bip generate`: the generator of `tom_tasks`, given this engine's planner and language model."""
