"""Our scores with the papers' settings, beside the published ones. Runs are cached, so it resumes."""

import argparse
import pkgutil
from importlib import import_module

from benchmarks import papers
from benchmarks.harness import print_rows

PARTS = [found.name for found in pkgutil.iter_modules(papers.__path__)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    for name in parser.parse_args().parts:
        part = import_module(f"{papers.__name__}.{name}")
        print(f"\n## {name}\n\n{part.__doc__}\n")
        print_rows(each.row() for each in part.figures())


if __name__ == "__main__":
    main()
