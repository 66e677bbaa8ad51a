"""`python -m fabricsim`, and the `fabricsim` that pip installs: the program itself."""

import os
import sys

from .worker import find_program


def main() -> None:
    os.execv(find_program(), ["fabricsim", *sys.argv[1:]])


if __name__ == "__main__":
    main()
