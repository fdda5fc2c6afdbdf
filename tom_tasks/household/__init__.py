"""Reading prose about a search of a home into a layout, a trace and a question."""
