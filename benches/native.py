#!/usr/bin/env python3
"""What the feature `native` gains in random play, game by game. Both builds must agree."""

import argparse
import json
import resource
import statistics
import subprocess
import sys
from typing import Any

# Some games hardly ever end under random play, and the traced sample is not what is being timed.
FLAGS = ["--step-limit", "2000", "--sample", "0", "--threads", "1", "--json"]


def run(*command: str) -> tuple[Any, float]:
    """A command's JSON, and the processor time of all its threads."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return json.loads(output), sum(after[:2]) - sum(before[:2])


def simulate(gabata: str, game: str, games: int) -> tuple[dict[str, Any], float]:
    answer, seconds = run(gabata, "simulate", game, "--games", str(games), *FLAGS)
    return {key: value for key, value in answer.items() if "second" not in key}, seconds


def games_for(gabata: str, game: str, seconds: float) -> int:
    games, start = 1, simulate(gabata, game, 1)[1]
    while (taken := simulate(gabata, game, games := 8 * games)[1] - start) < 0.02:
        pass
    return max(1, round(games * seconds / taken))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("interpreted", help="a `gabata` built without the feature")
    parser.add_argument("native", help="one built with it")
    parser.add_argument("--seconds", type=float, default=1, help="of interpreting each game")
    parser.add_argument("--every", type=int, default=1, help="take one game in so many")
    arguments = parser.parse_args()
    names = [game["name"] for game in run(arguments.native, "list", "--json")[0]["games"]]
    rows = []
    for name in sorted(names)[:: arguments.every]:
        games = games_for(arguments.interpreted, name, arguments.seconds)
        expected, slow = simulate(arguments.interpreted, name, games)
        answer, fast = simulate(arguments.native, name, games)
        if answer != expected:
            sys.exit(f"the two builds differ in {games} games of {name}")
        if decisions := answer["decisions"]:
            rows.append((slow / fast, slow / decisions, fast / decisions, name))
    medians = [statistics.median(column) for column in list(zip(*rows, strict=True))[:3]]
    print(f"{'game':28}{'gain':>6}{'ns a decision':>15}{'native':>9}")
    for gain, slow, fast, name in [*sorted(rows), (medians[0], medians[1], medians[2], "median")]:
        print(f"{name:28}{gain:6.2f}{slow * 1e9:15,.0f}{fast * 1e9:9,.0f}")


if __name__ == "__main__":
    main()
