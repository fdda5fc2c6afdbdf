"""`bip serve`: the workbench and its JSON API."""
