"""`python -m olsedu` is the command line."""

from olsedu.cli import main

main()
