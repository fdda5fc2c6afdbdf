"""Scenarios and questions from the simulator. Models and planners arrive as callables."""
