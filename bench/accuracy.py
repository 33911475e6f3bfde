"""Prints every score's accuracy beside its peers, on a folder of history."""

import sys

from bench import accuracy_breakout, accuracy_momentum, durability_accuracy, topics_accuracy
from bench.history import UnusableDataError, data_folder

REPORTS = {
    "Momentum": accuracy_momentum.report,
    "Breakouts": accuracy_breakout.report,
    "Durability": durability_accuracy.report,
    "Topics": topics_accuracy.report,
}


def main() -> None:
    with data_folder(__doc__) as data:
        printed = 0
        for title, report in REPORTS.items():
            try:
                print(f"## {title}\n\n{report(data)}\n", flush=True)
                printed += 1
            except (FileNotFoundError, UnusableDataError) as error:
                print(f"{title} left out: {error}", file=sys.stderr)
        if not printed:
            raise UnusableDataError("Nothing could be measured. docs/scores.md describes the files.")


if __name__ == "__main__":
    main()
