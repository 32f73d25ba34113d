"""From episodes.csv to figure.pdf and table.csv."""

from collections import defaultdict

import matplotlib.pyplot as plt

import bclone

if __name__ == "__main__":  # Worker processes import this file.
    runs = defaultdict(list)
    for run in bclone.load_episodes("episodes.csv", "CartPole-v1"):
        runs[run.meta["player"]].append(run)
    group_of = {player: own[0].meta["group"] for player, own in runs.items()}

    clones = dict(sorted(bclone.fit_many(runs)))
    print({player: clone.verdict.grade for player, clone in clones.items()})

    holding, tapping = (
        [clones[player] for player in clones if group_of[player] == name] for name in ("holding", "tapping")
    )
    groups = {"holding": bclone.group(holding, against=tapping), "tapping": bclone.group(tapping)}
    table = bclone.to_pandas(groups).pivot(index="parameter", columns="name", values=["mean", "spread"])
    table.columns = [f"{group} {value}" for value, group in table.columns]
    table = table.join(bclone.to_pandas(groups["holding"], "differences").set_index("parameter"))
    table.to_csv("table.csv", float_format="%.3g")
    print(table.round(2).to_string())

    figure, (first, second, third) = plt.subplots(1, 3, figsize=(13, 3.6), layout="constrained")
    habits = bclone.to_pandas(clones).query("parameter == 'repeat'").sort_values("value", ignore_index=True)
    for group, own in habits.groupby(habits["name"].map(group_of)):
        first.errorbar(own.index, own.value, [own.value - own.low, own.high - own.value], fmt="o", label=group)
    first.set(xlabel="players, in order", xticks=[], ylabel="repeat, with 90% interval", title="Simulated players")
    first.legend(loc="upper left")
    bclone.plot_fit(holding[0], second)
    bclone.plot_checks(holding[0], third)
    figure.savefig("figure.pdf")
