"""Does the companion see when a simulated player needs help, and does its help win games?"""

from dataclasses import replace
from itertools import groupby, islice

from bclone.controllers.quest.cases import Library
from bclone.controllers.quest.episode import Episode
from bclone.controllers.quest.scripted import SCRIPTED
from bclone.experiments.catalogue import Result, Setup
from bclone.experiments.quest.demonstrations import mcnemar, numbers, rate, size, wins
from bclone.games.quest.levels import with_companion
from bclone.games.quest.planner import PLANNER, built_in_library
from bclone.games.quest.playing import STYLES, Party, style
from bclone.physics.quest.generator import generate


def run(setup: Setup) -> Result:
    """Help is needed if the same player loses the same map alone."""
    levels = [generate(number) for number in islice(numbers(setup.seed, "companion"), size(setup))]
    rows, needed, offered, together = [], list[bool](), list[bool](), list[Episode]()
    no_keys = Library(cases=tuple(case for case in built_in_library().cases if case.goal != "PICK_UP"))
    players = {name: (SCRIPTED, style(name)) for name in ("weak", *STYLES)}
    players["a planner that picks nothing up"] = replace(PLANNER, memory=no_keys), PLANNER.space.defaults
    for name, player in setup.each(list(players.items()), "playing"):
        alone = wins([Party(level, *player).play_out() for level in levels])
        parties = [Party(with_companion(level), *player) for level in levels]
        helped = wins([party.play_out() for party in parties])
        rows.append(
            {
                "simulated player": name,
                "alone": rate(alone),
                "with the companion": rate(helped),
                "p": mcnemar(alone, helped),
            }
        )
        needed += [not each for each in alone]
        offered += [bool(party.companion and party.companion.reason) for party in parties]
        together += [party.episode for party in parties]
    right = sum(a and b for a, b in zip(needed, offered, strict=True))
    carrying = [[_holds_a_key(each, turn) for turn in range(len(each.states))] for each in together]
    return Result(
        rows,
        {
            "offers that were needed": f"{right} of {sum(offered)}",
            "needs that got an offer": f"{right} of {sum(needed)}",
            "steps of the player that were blocked": sum(
                given.verb == "step" and each.states[turn].hero.cell == each.states[turn + 1].hero.cell
                for each in together
                for turn, given in enumerate(each.inputs)
            ),
            "games in which it carried a key": sum(map(any, carrying)),
            "games lost while it held one": sum(
                own[-1] and not won for own, won in zip(carrying, wins(together), strict=True)
            ),
            "most turns that it held one": max(
                (len(list(turns)) for own in carrying for held, turns in groupby(own) if held), default=0
            ),
        },
    )


def _holds_a_key(episode: Episode, turn: int) -> bool:
    companion = episode.states[turn].companion
    return companion is not None and any(episode.level.entities[item].kind == "key" for item in companion.held)
