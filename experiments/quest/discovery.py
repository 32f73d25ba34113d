"""With no goals declared, are their boundaries found, and does the planner still win?"""

from itertools import islice

from bclone.controllers.quest.discovery import learn_undeclared, milestones
from bclone.controllers.quest.learning import learn
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.quest.demonstrations import numbers, planned, rate, size, style_for, wins, won_games
from bclone.physics.quest.generator import generate

_SHOWN, _MAPS_A_LIBRARY = 10, 5


def run(setup: Setup) -> Result:
    hits = found = true = 0
    declared, discovered, fresh = list[bool](), list[bool](), numbers(setup.seed, "new")
    for index in setup.each(range(size(setup) // _MAPS_A_LIBRARY), "discovering"):
        games = [game for _, game in won_games(style_for(index), setup.seed, f"discovery {index}", _SHOWN)]
        for game, own in zip(games, milestones(games), strict=True):
            turns = {each.turn for each in own}
            hits, found, true = hits + len(turns & set(game.achievements)), found + len(turns), true + len(game.leaves)
        levels = [generate(number) for number in islice(fresh, _MAPS_A_LIBRARY)]
        for results, library in ((declared, learn(games)), (discovered, learn_undeclared(games))):
            results += wins([planned(library, level) for level in levels])
    rows = [
        {"goals": "declared", "wins on new maps": rate(declared)},
        {"goals": "discovered", "wins on new maps": rate(discovered)},
    ]
    return Result(rows, {"boundary precision": hits / found, "recall": hits / true, "F1": 2 * hits / (found + true)})
