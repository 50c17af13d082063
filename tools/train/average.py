"""Averages an adapter with one that was trained further from it, which evens out the chance in each one's last steps."""

import argparse
from pathlib import Path

import adapter


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", type=Path)
    parser.add_argument("later", type=Path)
    parser.add_argument("result", type=Path)
    arguments = parser.parse_args()
    earlier, later = adapter.read(arguments.earlier), adapter.read(arguments.later)
    adapter.write({name: (weights + later[name]) / 2 for name, weights in earlier.items()}, arguments.result)


if __name__ == "__main__":
    main()
