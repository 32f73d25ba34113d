import pytest

import bclone
from bclone.games.tracking.trials import trial_of
from bclone.physics.tracking.world import TrackingWorld


@pytest.mark.slow
def test_a_simulated_tracker_goes_through_the_same_commands(cli):
    cli("simulate", "--domain", "tracking", "--set", "gain=6", "--set", "noise=3", "--runs", 3, "--out", "runs")
    fitted = cli("fit", "runs", "--free", "gain,noise", "--out", "p.json", "--json").json
    assert fitted["params"]["gain"] == pytest.approx(6, abs=0.6)
    assert fitted["params"]["noise"] == pytest.approx(3, abs=0.4)
    judged = cli("evaluate", "p.json", "runs", "--json").json
    assert judged["score"] < judged["default_score"]


def test_a_recording_of_another_game_is_refused(cli, scripted_run):
    bclone.save([scripted_run, *bclone.simulate(domain="tracking")], "runs")
    assert "recording of 'tracking'" in cli("fit", "runs", "--out", "p.json").err


def test_the_world_replays_a_real_trial(data):
    trial = trial_of(bclone.load(data / "tracking/p1/train/trial-2.csv")[0])
    world = TrackingWorld(trial.course)
    assert [world.step(slider).position for slider in trial.input[1:]] == pytest.approx(trial.position[1:], abs=2e-4)


@pytest.mark.parametrize(("wavering", "low", "high"), [(0, 0, 0.08), (0.25, 0.15, 0.35)])
@pytest.mark.slow
def test_a_fit_finds_how_much_a_player_varies_from_trial_to_trial(wavering, low, high):
    player = {"gain": 4, "damping": 3.5, "delay": 0.15, "grip": 40}
    runs = bclone.simulate(domain="tracking", params=player | {"wavering": wavering}, runs=10, seed=1)
    clone = bclone.fit(runs, params=player, free="gain,wavering", settings=bclone.Settings(budget=40))
    assert low <= clone.params["wavering"] <= high
    assert clone.intervals["wavering"][0] <= wavering <= clone.intervals["wavering"][1]
    assert clone.verdict.grade == "good"


def test_two_trials_are_too_few_to_show_variation():
    runs = bclone.simulate(domain="tracking", params={"wavering": 0.3}, runs=2)
    clone = bclone.fit(runs, free="gain,wavering", settings=bclone.Settings(budget=20, certainty=False))
    assert (clone.params["wavering"], clone.free) == (0, ["gain"])


def test_a_table_that_is_imported_twice_counts_once(cli):
    bclone.to_pandas(bclone.simulate(domain="tracking"))[["t", "reference", "input", "position"]].to_csv(
        "a.csv", index=False
    )
    first, second = (cli("import", "a.csv", "--out", "runs", "--json").json["files"] for _ in range(2))
    assert first == second
