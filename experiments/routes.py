"""Does the planner find the published shortest paths of a Moving AI map? Needs --data."""

from bclone.experiments.catalogue import Result, Setup
from bclone.games.balance.routes import find_way
from bclone.physics.balance.level_files import load_level
from bclone.traces.files import read_text


def run(setup: Setup) -> Result:
    rows, wrong = [], 0
    for scenario in sorted(setup.folder("mazes/movingai").glob("*.scen")):
        cases = [line.split() for line in read_text(scenario).splitlines()[1:] if line.strip()]
        misses = []
        for _, name, _, _, *ends, length in setup.each(cases[:40] if setup.quick else cases, scenario.name):
            start_column, start_row, goal_column, goal_row = map(int, ends)
            way = find_way(load_level(scenario.parent / name), None, (start_column, start_row), (goal_column, goal_row))
            misses.append(abs(way.length - float(length)))
        matched = sum(miss < 1e-6 for miss in misses)
        wrong += len(misses) - matched
        rows.append(
            {
                "scenario": scenario.name,
                "routes": len(misses),
                "matched": matched,
                "largest miss": max(misses),
            }
        )
    return Result(rows, {"wrong lengths": wrong})
