"""`python -m fastsim` is the `fastsim` command."""

import sys

from fastsim.cli import main

if __name__ == "__main__":
    sys.exit(main())
