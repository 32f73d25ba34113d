import bclone

PLAYER = {"keys": 0.2, "weapons": 0.9, "armour": 0.8, "monsters": 0.5, "doors": 0.3, "exit": -0.8}


def test_a_small_search_starts_from_the_recorded_choices():
    player = PLAYER | {"keys": -0.6, "armour": -0.5, "distance_weight": 0.01}
    runs = bclone.simulate(domain="quest", agent="scripted", params=player, runs=4, seed=1)
    clone = bclone.fit(runs, agent="scripted", free="appetites", settings=bclone.Settings(budget=30, certainty=False))
    assert bclone.evaluate(clone, runs).score < 0.05


def test_a_clone_that_does_the_same_things_in_another_order_is_told_so():
    runs = bclone.simulate(domain="quest", agent="scripted", params=PLAYER, runs=4, seed=1)
    result = bclone.check("scripted", runs, params=PLAYER | {"weapons": 0.2, "armour": 0.2, "monsters": 1})
    assert "goes for gear later" in result.text


def test_a_clone_that_takes_random_goals_is_told_so():
    runs = bclone.simulate(domain="quest", agent="scripted", params=PLAYER, runs=24, seed=1)
    assert "is more erratic" in bclone.check("scripted", runs, params=PLAYER | {"random_goal": 0.3}).text
