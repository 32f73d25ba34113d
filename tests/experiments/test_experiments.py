from pathlib import Path

import pytest


@pytest.mark.slow
def test_the_engines_agree_in_closed_loop(cli):
    rows = cli("experiment", "engines", "--quick", "--out", "out", "--json").json["rows"]
    for row in rows:
        # Some random settings of `flexible` are unstable, and amplify rounding over the long runs that ramps take.
        unstable = 2 if row["ramps"] and row["agent"] == "flexible" else 0
        assert row["within 1e-6"] >= row["runs"] - unstable
        assert row["median distance"] < 1e-12
        assert row["with wall contact"]
    assert Path("out/engines.csv").read_text().startswith("agent,runs")


def test_all_published_route_lengths(cli, data):
    (row,) = cli("experiment", "routes", "--data", data, "--json").json["rows"]
    assert row["matched"] == row["routes"] == 461


@pytest.mark.slow
def test_a_real_game_is_cloned(cli, data):
    runs = sorted((data / "tilt-maze/b").glob("*.csv"))
    cli("fit", *runs[::2], "--agent", "cascade", "--out", "b.json")
    assert cli("evaluate", "b.json", *runs[1::2], "--json").json["error"] < 0.9 * 0.53


def test_missing_data_is_named(cli):
    assert "mazes/movingai" in cli("experiment", "routes", "--data", "nowhere").err


def test_every_real_lean_has_its_measures_or_a_reason(cli, data):
    rows = cli("experiment", "lean-targets", "--data", data, "--json").json["rows"]
    assert len(rows) == 32
    assert all(bool(row.pop("problem")) == (None in row.values()) for row in rows)
    assert all(70 < row["furthest_reach_mm"] < 180 for row in rows)
