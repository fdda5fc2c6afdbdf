"""Reading everyday English into the events and questions of the simulator."""
