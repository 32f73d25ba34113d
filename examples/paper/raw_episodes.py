"""Writes episodes.csv as a lab's logger might. Its players are simulated: six react quickly, and six late."""

import numpy as np
import pandas

import bclone

rng, tables = np.random.default_rng(0), []
for number in range(12):
    group = "quick" if number < 6 else "late"
    params = {
        "angle_weight": rng.normal(10, 2),
        "spin_weight": rng.normal(1.5, 0.2),
        "delay": rng.normal(1.5 if group == "quick" else 4, 0.4),
        "repeat": rng.normal(1, 0.2),
    }
    table = bclone.to_pandas(bclone.simulate(None, "linear", params, domain="CartPole-v1", runs=12, seed=number))
    # An episode's last row is where it ended, and has no action.
    table["action"] = table["action_1"].where(table.duplicated("run", keep="last"))
    tables.append(table.assign(player=f"simulated-{number + 1}", group=group))

names = {f"observation_{index}": name for index, name in enumerate(("position", "velocity", "angle", "spin"))}
episodes = pandas.concat(tables).rename(columns={"run": "episode", **names})
episodes[["player", "group", "episode", *names.values(), "action"]].to_csv("episodes.csv", index=False)
