"""python -m benchmarks [AREA ...] [--networks FOLDER] [--cases FOLDER ...]: a Markdown table of times."""

import argparse
from importlib import import_module
from itertools import groupby
from pathlib import Path
from statistics import geometric_mean

from benchmarks.harness import PATHS, seconds

AREAS = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py") if path.stem != "harness")


def shown(times: list[float]) -> str:
    return f"{geometric_mean(times) * 1000:,.{1 if geometric_mean(times) < 0.1 else 0}f} ms" if times else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", default=AREAS, help=f"any of: {', '.join(AREAS)}")
    parser.add_argument("--networks", type=Path, help="a folder of BIF files")
    parser.add_argument("--cases", type=Path, nargs="+", help="folders of problems, in place of the examples")
    arguments = parser.parse_args()
    PATHS.update(networks=arguments.networks, cases=arguments.cases)
    print("| Task | symbayes | Peer | Its time | Ratio | Target |\n|---|--:|---|--:|--:|---|")
    for area in arguments.areas:
        races = import_module(f"benchmarks.{area}").races()
        for name, group in groupby(races, key=lambda race: race.group or race.name):
            ours, theirs = [], []
            for race in group:
                ours.append(seconds(race.ours))
                theirs += [seconds(race.peer)] if race.peer else []
            ratio = f"{geometric_mean(theirs) / geometric_mean(ours):,.1f}×" if theirs else ""
            print(
                f"| {name} | {shown(ours)} | {race.peer_name} | {shown(theirs)} | {ratio} | {race.target} |", flush=True
            )


main()
