"""Averages adapters that were trained one from another. The average forgets less than the last of them."""

import argparse
from pathlib import Path

import adapter
import torch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("adapters", type=Path, nargs="+")
    parser.add_argument("--to", type=Path, required=True)
    arguments = parser.parse_args()
    given = [adapter.read(path) for path in arguments.adapters]
    averaged = {name: torch.stack([weights[name] for weights in given]).mean(0) for name in given[0]}
    adapter.write(averaged, arguments.to)


if __name__ == "__main__":
    main()
