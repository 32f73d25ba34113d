import json
import re
from pathlib import Path

import numpy as np
import pytest

import bclone
from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.progress.following import progress_of
from bclone.clinic.records.visit import Visit, VisitRecord
from bclone.core.style.clustering import find_clusters
from bclone.physics.balance.level import Physics
from bclone.physics.balance.recordings import level_meta

#: A room of 40 by 5 cells of 0.1 m.
ROOM = bclone.Level(
    ("#" * 42, *["#" + "." * 40 + "#"] * 2, "#S" + "." * 38 + "G#", *["#" + "." * 40 + "#"] * 2, "#" * 42),
    physics=Physics(cell=0.1),
)


def crossing(pace=2.0, tremor=0.0, stop=0.0, y=0.0, seed=0, tilt=True):
    """A ball that rolls straight through the room at so many cells a second, with one stop of so many seconds."""
    t = np.arange(0, 39 / pace + stop, 0.02)
    x = -1.95 + 0.1 * pace * (t - np.clip(t - 5, 0, stop))
    noise = np.random.default_rng(seed).normal(0, 1e-4, (2, len(t)))
    shake = tremor * np.exp(2j * np.pi * 6 * t)
    tilts = {"tilt_x": 0.4 + shake.real, "tilt_y": shake.imag} if tilt else {}
    meta = {**level_meta(ROOM), "outcome": "won", "player": "simulated"}
    return bclone.Trace(t, {"x": x + noise[0], "y": 0.1 * y + noise[1], **tilts}, meta=meta)


def visit(first_seed=0, **how):
    return [crossing(seed=first_seed + seed, **how) for seed in range(3)]


def profile_of(runs):
    found = bclone.style(runs)
    kept = {"traits": found.traits, "portrait": found.portrait, "simulated": True}
    return bclone.Profile(domain="balance", agent="human", params={}, **kept)


pytestmark = pytest.mark.filterwarnings("ignore::bclone.InputWarning")


def test_traits_are_what_was_fed_in():
    traits = bclone.style(visit(tremor=0.1, stop=4.0, y=2.1)).traits
    assert traits["pace"].value == pytest.approx(2.0, rel=0.03)
    assert traits["tremor"].value == pytest.approx(10, rel=0.1)
    assert traits["pauses"].value == pytest.approx(4 / 23.5, abs=0.01)
    assert traits["wall_use"].value == 1
    assert traits["lean_right"].value == pytest.approx(40, rel=0.1)
    assert traits["weaving"].value < 0.02


def test_what_the_runs_cannot_show_is_left_open_with_advice():
    traits = bclone.style(visit(tilt=False)).traits
    assert traits["wall_use"].value == traits["pauses"].value == 0
    assert [traits[name].value for name in ("tremor", "response_lag", "hole_care", "overshoot_left")] == [None] * 4
    assert "tilt" in traits["tremor"].advice
    assert "holes" in traits["hole_care"].advice
    assert "longer" in bclone.style(visit(pace=30)).traits["tremor"].advice


@pytest.mark.parametrize(
    ("change", "differences"),
    [
        ({}, {}),
        ({"pace": 2.8}, {"pace": "higher"}),
        ({"tremor": 0.1}, {"tremor": "higher"}),
        ({"stop": 5.0}, {"pauses": "higher"}),
        ({"y": 2.1}, {"wall_use": "higher"}),
    ],
)
def test_only_what_changed_is_named(change, differences):
    found = bclone.style(visit(10, **change), visit()).differences
    assert {name: way for name, way in found.items() if name != "response_lag"} == differences


def test_a_portrait_leads_a_fit_and_its_report_replays_each_moment(cli):
    bclone.save(bclone.simulate("maze-3", "steady", runs=3), "runs")
    out = cli("fit", "runs", "--free", "speed", "--budget", 8, "--no-certainty", "--out", "clone.json").out
    profile, told = bclone.load_profile("clone.json"), cli("style", "clone.json", "--json").json
    assert 3 <= len(profile.portrait) <= 5
    assert (
        profile.findings[: len(profile.portrait)] == told["portrait"] == cli("style", "runs", "--json").json["portrait"]
    )
    assert out.index(profile.portrait[0]) < out.index("parameter")
    assert profile.portrait[0] in profile._repr_html_()
    assert told["traits"]["pace"]["low"] < profile.traits["pace"].value < told["traits"]["pace"]["high"]
    assert Path("clone-style.png").stat().st_size
    page = bclone.report("clone.json")
    assert re.findall('class="moment"><summary>(.*?)</summary>', page) == profile.portrait
    assert not re.search("Visit|Affected side|fall risk", re.sub('src=".*?"', "", page))


def test_a_clone_without_recordings_is_watched_at_play():
    found = bclone.style("hasty", "steady")
    assert (found.watched, found.differences["pace"]) == ("clone", "higher")


def test_a_player_who_mostly_rests_is_said_to_and_shakes_no_less():
    traits = bclone.style(visit(pace=4, stop=40.0, tremor=0.1)).traits
    assert traits["pauses"].value == pytest.approx(40 / 49.75, abs=0.01)
    assert traits["pace"].value == pytest.approx(4, rel=0.03)


def test_other_levels_make_no_difference_and_no_lopsided_player():
    def played(*numbers):
        return [run for n in numbers for run in bclone.simulate(f"maze-{n}", "steady", runs=2, seed=n)]

    assert bclone.style(played(1, 2, 3, 4), played(5, 6, 7, 8)).differences == {}
    assert not any("further" in sentence for sentence in bclone.style(played(4, 4, 4)).portrait)
    record = VisitRecord(conditions=Conditions(device="keyboard"))
    assert not progress_of([Visit(record, profile_of(played(n))) for n in (4, 6)]).compared


def test_another_game_gets_traits_from_its_statistics():
    found = bclone.style(bclone.simulate(domain="tracking", runs=2))
    assert found.traits["error"].value > 0
    assert len(found.portrait) == 5
    with pytest.raises(bclone.InputError, match="balance"):
        bclone.style("tracker", profile_of(visit()), domain="tracking")


def test_progress_follows_a_trait():
    record = VisitRecord(conditions=Conditions(device="keyboard"))
    visits = [Visit(record, profile_of(visit(pace=pace))) for pace in (1.2, 2.6)]
    assert "pace" in [course.measure.key for course in progress_of(visits).changes]


def test_a_group_pools_and_compares_traits_and_says_who_stands_out():
    def members(paces):
        fitted = {"params": {"speed": 0.3}, "free": ["speed"], "intervals": {"speed": (0.29, 0.31)}}
        return [profile_of(visit(pace=pace)).model_copy(update=fitted) for pace in paces]

    slow = bclone.group(members((1.4, 1.45, 1.5, 1.55, 1.6)), members((2.4, 2.5, 2.6, 2.7)))
    assert slow.traits["pace"].mean == pytest.approx(1.5, abs=0.05)
    assert slow.trait_differences["pace"].clear
    assert slow.trait_differences["pace"].difference == pytest.approx(-1.05, abs=0.05)
    assert bclone.style(visit(pace=3), group=slow).differences["pace"] == "higher"
    assert "pace" not in bclone.style(visit(pace=1.5), group=slow).differences


def test_types_are_found_described_and_given_a_typical_clone(cli):
    Path("players").mkdir()
    for number in range(8):
        how = {"tremor": 0.1 + 0.002 * number} if number < 5 else {"y": 2.1, "tremor": 0.01}
        profile_of(visit(3 * number, **how)).model_copy(update={"player": "P-1"}).save(f"players/p{number}.json")
    found = cli("types", "players", "--out", "types", "--json").json
    assert "".join(found["types"][f"p{number}"] for number in range(8)) == "AAAAABBB"
    assert "shakes more" in found["descriptions"]["A"]
    assert json.loads(Path("types/type-B.json").read_text(encoding="utf-8"))["player"] is None
    assert bclone.style("types/type-B.json").traits["wall_use"].value == 1
    assert bclone.to_pandas(bclone.types("players"))["type"].tolist() == list("AAAAABBB")
    assert "own" in cli("types", "players", "--out", "players").err
    assert "same traits" in cli("types", "players", "types/type-B.json").err
    assert "6 players" in cli("types", "players/p0.json").err


def test_a_long_thin_cloud_has_no_clusters_and_two_side_by_side_have_two():
    rng = np.random.default_rng(0)
    cloud = np.outer(rng.uniform(-20, 20, 20), [1, 1, 0]) + rng.normal(size=(20, 3))
    assert not find_clusters(cloud, rng).labels.any()
    sides = np.arange(20) >= 12
    assert (find_clusters(cloud + np.outer(sides, [6, -6, 0]), rng).labels == sides).all()
