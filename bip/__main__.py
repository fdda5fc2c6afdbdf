"""`python -m bip`."""

from bip.cli import main

main()
