import re
from pathlib import Path

import pytest

import bclone

STORED = next((Path(__file__).parents[2] / "formats/workspace-1").glob("players/*/*/clone.json"))


def test_a_visit_is_one_self_contained_page(cli):
    assert cli("report", STORED, "--out", "visit.html", "--json").json == {"file": "visit.html"}
    page = Path("visit.html").read_text(encoding="utf-8")
    headings = re.findall("<h2>(.*?)</h2>", page)
    assert headings[:5] == ["What was measured", "What to try next", "For your notes", "Reach and lean", "Sway"]
    assert page.index("Appendix: the clone") < page.index("The clone's parameters")
    assert {source[:10] for source in re.findall(r'(?:src|href)="(.*?)"', page)} == {"data:image"}
    for caveat in (
        "not a medical device",
        "not a reaction time",
        "not a minimal detectable",
        "load on each leg",
        "norms",
    ):
        assert caveat in page


def test_an_undetermined_parameter_gives_no_value_and_no_finding():
    def page(undetermined):
        values = {"speed": 0.777, "reach_left": 0.3, "reach_right": 0.8}
        fitted = {"params": values, "free": list(values), "intervals": {k: (v, v) for k, v in values.items()}}
        ratio = {"left_over_right": {"value": 0.38, "interval": (0.3, 0.5), "unit": "ratio", "meaning": ""}}
        return bclone.report(
            bclone.Profile(domain="balance", agent="human", undetermined=undetermined, combinations=ratio, **fitted)
        )

    assert "0.78" in page([])
    assert "0.78" not in page(["speed", "reach_right"])


def test_progress_is_of_one_player_and_of_different_visits(cli):
    first = bclone.load_profile(STORED)
    later = first.model_copy(
        update={
            "fit": None,
            "verdict": None,
            "undetermined": [],
            "conditions": first.conditions | {"support": "a helper", "date": "2026-12-08"},
        }
    )
    later.save("later.json")
    later.model_copy(update={"player": "P-02"}).save("other.json")
    assert cli("report", STORED, "later.json", "--out", "both.html").code == 0
    assert re.search("Progress.*support differs", Path("both.html").read_text(encoding="utf-8"), re.S)
    assert "one player" in cli("report", STORED, "other.json", "--out", "x.html").err
    assert "same runs" in cli("report", STORED, STORED, "--out", "x.html").err
    assert ".html" in cli("report", "later.json", "--out", "later.json").err
    assert not Path("x.html").exists()


def test_a_profile_away_from_its_runs_keeps_its_mm_and_says_what_is_missing():
    with pytest.warns(bclone.InputWarning, match="not found"):
        page = bclone.report(bclone.load_profile(STORED).model_copy(update={"simulated": True}))
    assert all(text in page for text in ("mm sideways", "no paths are shown", "Simulated."))


def test_a_clone_of_another_game_gets_no_words_of_the_clinic():
    runs = bclone.simulate(domain="quest", agent="collector", runs=2)
    clone = bclone.fit(runs, agent="scripted", settings=bclone.Settings(budget=20, certainty=False))
    page = bclone.report(clone, runs)
    assert all(text in page for text in ("fitted to 2 runs", "Simulated.", "[keys]", "data:image"))
    assert not re.search("Visit|fall risk|reaction time|balance", re.sub('src=".*?"', "", page))


@pytest.mark.parametrize(("device", "is_a_visit"), [("gamepad", False), ("board", True)])
def test_only_a_board_makes_a_visit_outside_a_workspace(device, is_a_visit):
    clone = bclone.load_profile(STORED).model_copy(update={"conditions": {"device": device}, "fit": None})
    assert ("Visit report" in bclone.report(clone)) == is_a_visit
