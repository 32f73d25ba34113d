"""Writes episodes.csv as a lab's logger might. Its players are simulated: five tap the keys, and five hold them."""

import numpy as np
import pandas

import bclone

rng, tables = np.random.default_rng(0), []
for number in range(10):
    group = "tapping" if number < 5 else "holding"
    params = {
        "angle_weight": rng.normal(10, 2),
        "spin_weight": rng.normal(1.5, 0.2),
        "delay": rng.normal(2, 0.4),
        "repeat": rng.normal(0 if group == "tapping" else 2, 0.2),
    }
    table = bclone.to_pandas(bclone.simulate(None, "linear", params, domain="CartPole-v1", runs=8, seed=number))
    # An episode's last row is where it ended, and has no action.
    table["action"] = table["action_1"].where(table.duplicated("run", keep="last"))
    tables.append(table.assign(player=f"simulated-{number + 1}", group=group))

names = {f"observation_{index}": name for index, name in enumerate(("position", "velocity", "angle", "spin"))}
episodes = pandas.concat(tables).rename(columns={"run": "episode", **names})
episodes[["player", "group", "episode", *names.values(), "action"]].to_csv("episodes.csv", index=False)
