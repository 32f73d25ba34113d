import datetime

import pytest

import bclone
from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.records.player_folder import PlayerRecord
from bclone.clinic.records.visit import Visit, VisitRecord
from bclone.clinic.records.workspace import Workspace
from bclone.clinic.reports.caseload import overview
from bclone.clinic.reports.changes import progress_of
from bclone.clinic.reports.progress_page import progress_page
from bclone.clinic.reports.visit_measures import measures_of
from bclone.controllers.agent import Estimate
from bclone.core.display.pages import Subject
from bclone.games.balance.sides import Sides

BOARD = Conditions(device="board", tilt_scale_mm=(100, 50), centre_mm=(10, 0))
RECORD = VisitRecord(conditions=BOARD)


def reached(left):
    return Visit(VisitRecord(conditions=BOARD, leans_mm={"left": [left], "right": [80]}), None)


def played(left, full=()):
    leans = {side: Estimate(lean, lean - 2, lean + 2) for side, lean in (("left", left), ("right", 80))}
    return Visit(RECORD, None, sides=Sides(leans, "mm", list(full), [], None, ""))


def clone(conditions, **params):
    intervals = {name: (value - 0.01, value + 0.01) for name, value in params.items()}
    fitted = {"params": params, "free": list(params), "intervals": intervals, "conditions": conditions}
    return bclone.Profile(domain="balance", agent="human", **fitted)


def test_a_gain_is_found_from_play_alone():
    earlier = [played(left) for left in (49, 51, 50, 50)]
    assert progress_of([*earlier, played(65)]).summary == "Held lean left: higher"
    assert progress_of([*earlier, played(52)]).summary == "No clear change"


def test_a_lean_at_full_tilt_is_a_lower_bound():
    assert not progress_of([*[played(50, ["left"])] * 4, played(70)]).changes
    assert not progress_of([*[played(70)] * 4, played(50, ["left"])]).changes
    assert progress_of([*[played(50)] * 4, played(70, ["left"])]).changes


def test_the_difficulty_is_followed():
    visits = [Visit(RECORD, None, difficulty=Estimate(each, each - 3, each + 3)) for each in (40, 42, 39, 41, 60)]
    assert [(trend.measure.key, trend.finding) for trend in progress_of(visits).changes] == [("difficulty", "higher")]


def test_a_reach_of_nothing_is_lower():
    assert progress_of([reached(left) for left in (30, 30, 30, 0)]).summary == "Reach left: lower"


def test_a_visit_of_standing_alone_keeps_the_last_finding():
    stood = Visit(VisitRecord(conditions=BOARD, standing={"mean_x_mm": 3.0}), None)
    visits = [*(reached(left) for left in (30, 30, 30, 60)), stood]
    assert progress_of(visits).summary == "Reach left: higher. Not measured at the latest visit: reach"
    assert "60 mm when it was last measured" in progress_page(Subject("P-01", True), visits)


def test_the_bias_counts_from_the_centre_of_the_clones_own_runs():
    assert measures_of(Visit(RECORD, clone({"centre_mm": "-30.0 0.0"}, bias_x=0.1)))["bias_x"].value == -20
    assert measures_of(Visit(RECORD, clone({}, bias_x=0.1))) == {}


def test_held_leans_replace_the_models_reach():
    visit = played(50)._replace(clone=clone({}, reach_left=0.5))
    assert set(measures_of(visit)) == {"held_left", "held_right"}


@pytest.mark.parametrize(("days", "away"), [(13, False), (14, True)])
def test_the_caseload_says_who_has_not_played_lately(tmp_path, days, away):
    player = Workspace(tmp_path).add_player(PlayerRecord(code="P-01"))
    date = datetime.date.today() - datetime.timedelta(days)
    player.start_visit(VisitRecord(conditions=BOARD.but(date=date), leans_mm={"left": [30]}), f"{date}-100000")
    assert (overview(player)["days_since_visit"], overview(player)["away"]) == (days, away)
