import csv
import datetime
import html
import io
import re
from dataclasses import replace

import numpy as np
import pytest

import bclone
from bclone.clinic.example.simulated_patient import Patient
from bclone.clinic.measures.conditions import Conditions
from bclone.clinic.measures.weaker_side import weaker_side
from bclone.clinic.progress.following import progress_of
from bclone.clinic.progress.visit_measures import measures_of
from bclone.clinic.progress.wording import NO_CHANGE, summary
from bclone.clinic.records.imported import ImportedFile, Stand
from bclone.clinic.records.player_folder import PlayerRecord
from bclone.clinic.records.visit import Visit, VisitRecord
from bclone.clinic.records.workspace import Workspace
from bclone.clinic.reports.advice import advise
from bclone.clinic.reports.caseload import overview
from bclone.clinic.reports.progress_page import progress_page
from bclone.clinic.reports.spreadsheet import caseload_csv
from bclone.clinic.reports.visit_page import visit_page
from bclone.controllers.agent import Estimate
from bclone.core.clones.trait import Trait
from bclone.core.display.pages import Subject
from bclone.core.recordings.door import open_recordings

BOARD = Conditions(device="board", tilt_scale_mm=(100, 50), centre_mm=(10, 0))
RECORD = VisitRecord(conditions=BOARD)
SOMEONE = Subject("P-01", True)


def reached(left, right=80, conditions=BOARD):
    return Visit(VisitRecord(conditions=conditions, leans_mm={"left": [left], "right": [right]}), None)


def stood(velocity, condition="eyes open"):
    return Visit(VisitRecord(conditions=BOARD, stands={condition: {"mean_velocity_mm_s": velocity}}), None)


def on_a_plate(velocity, kind="a"):
    stand = Stand(seconds=30, mean_velocity_mm_s=velocity, ellipse_area_mm2=1, rms_x_mm=1, rms_y_mm=1)
    file = ImportedFile(id="0" * 16, added=datetime.datetime.now(), source="plate", kind=kind, stands=[stand])
    return Visit(VisitRecord(conditions=Conditions(device="files")), None, imported=(file,))


def clone(conditions, spread=0.01, **params):
    intervals = {name: (value - spread, value + spread) for name, value in params.items()}
    fitted = {"params": params, "free": list(params), "intervals": intervals, "conditions": conditions}
    return bclone.Profile(domain="balance", agent="human", **fitted)


def test_a_trait_has_not_changed_if_other_levels_explain_it():
    def probed(pace, reference):
        values = {"value": pace, "low": 0.98 * pace, "high": 1.02 * pace, "reference": reference}
        trait = Trait(
            meaning="pace", unit="m/s", lower="slower", higher="faster", tolerance=0.02, relative=0.1, **values
        )
        return Visit(RECORD, clone({}).model_copy(update={"traits": {"pace": trait}, "portrait": ["Quick."]}))

    assert not progress_of([probed(0.4, 0.4), probed(0.2, 0.25)]).changes
    slower = progress_of([probed(0.4, 0.4), probed(0.2, 0.39)])
    assert [course.measure.key for course in slower.changes] == ["pace"]
    assert "The levels differ" in slower.doubts[0]


def said(visits):
    return summary(progress_of(list(visits)))


def words(page):
    return " ".join(html.unescape(re.sub(r"<style>.*</style>|<[^>]*>", " ", page, flags=re.S)).split())


@pytest.mark.parametrize(
    ("left", "right", "side"), [(45, 90, "left"), (90, 63, "right"), (70, 80, None), (3, 7, None), (0, 30, "left")]
)
def test_the_reach_test_decides_the_weaker_side(left, right, side):
    assert weaker_side({"left": left, "right": right, "forward": 90, "back": 20}) == side
    assert advise(reached(left, right)).plan.train == side


def test_cautious_play_is_a_share_of_each_reach_and_never_even():
    played = bclone.simulate("reach-1", "steady")[0]
    lean = {"tilt_x": np.where(played.t % 4 < 2, 0.44, -0.44)}
    run = bclone.Trace(played.t, {**played.columns, **lean}, meta={**played.meta, **BOARD.meta()})
    page = words(visit_page(SOMEONE, reached(45, 90), open_recordings([run], warn=False).prepared))
    notes = page.split("For your notes")[1]
    assert "left 45 mm, right 90 mm. The left side is weaker, by 50%." in notes
    assert "Play used 98% of the left reach and 49% of the right." in notes
    assert not re.search(r"\beven\b", page)


@pytest.mark.parametrize(
    ("reaches", "finding"),
    [
        ((45, 53, 60, 66, 70, 73), "rising, by 28 mm (62%) since the first visit"),
        ((45, 45, 47, 46, 60, 70, 76, 48), "down 28 mm (37%) since the previous visit"),
        ((45, 60, 76, 68, 58, 50), "down 26 mm (34%) from the recent best"),
        ((45, 60, 76, 48, 47), "down 29 mm (38%) from the recent best"),
        ((45, 60, 76, 48, 47, 48), "down 28 mm (37%) from the recent best"),
        ((45, 60, 76, 48, 74), "up 29 mm (64%) since the first visit"),
        ((45, 80), "up 35 mm (78%) since the first visit"),
        ((45, 45, 45, 45, 80), "up 35 mm (78%) since the first visit"),
        ((30, 30, 30, 0), "down 30 mm (100%) since the previous visit"),
        ((0, 30), "up 30 mm since the first visit"),
    ],
)
def test_a_change_in_reach_is_stated(reaches, finding):
    assert said(map(reached, reaches)) == f"Reach left: {finding}"


@pytest.mark.parametrize("reaches", [(45, 52), (2, 5), (78, 82, 80, 81, 88), (50, 95, 55, 100, 52, 90, 60, 80)])
def test_what_repeats_differ_by_is_no_change(reaches):
    assert said(reached(each, each) for each in reaches) == NO_CHANGE


def test_the_plain_change_is_given_from_the_second_visit_on():
    visits = [reached(45), reached(50), reached(48)]
    assert "Reach left 45 48 mm +3 mm (+7%) −2 mm (−4%)" in words(progress_page(SOMEONE, visits))
    assert "Reach since the first test: left +5 mm (+11%), right 0 mm (0%)." in words(
        visit_page(SOMEONE, visits[1], [], visits[:1])
    )


@pytest.mark.parametrize("visit", [stood, on_a_plate])
def test_more_sway_is_a_drop(visit):
    progress = progress_of([visit(each) for each in (13, 14, 12, 13, 39)])
    assert [course.dropped for course in progress.changes] == [True]
    assert "up 26.0 mm/s (200%) since the previous visit" in summary(progress)


def test_unlike_stands_are_never_compared():
    watching = Visit(VisitRecord(conditions=BOARD, standing={"mean_velocity_mm_s": 5.0}), None)
    visits = [watching, stood(15), stood(45, "eyes open on foam"), on_a_plate(100), on_a_plate(300, "b")]
    assert said(visits) == "Nothing has been measured twice yet"


def test_sitting_is_not_compared_with_standing():
    assert not progress_of([reached(80, conditions=BOARD.but(support="seated")), reached(40)]).compared


def test_the_notes_speak_only_of_what_this_visit_compared():
    page = words(visit_page(SOMEONE, stood(105, "eyes open on foam"), [], [stood(10), stood(30)]))
    assert "Change: Nothing in this visit can be compared with an earlier one." in page


def test_a_change_in_stands_of_unknown_tasks_carries_its_doubt():
    assert "No task is noted" in words(visit_page(SOMEONE, on_a_plate(30), [], [on_a_plate(10)])).split("Change:")[1]


def test_a_shift_after_the_stand_is_no_weaker_side():
    rng, reach = np.random.default_rng(0), {"left": 60, "right": 60, "forward": 50, "back": 50}
    patient = Patient({"fatigue": 0}, reach, sway_mm=1, tremor_mm=0, stance_mm=(30, 0), bias_mm=(0, 0))
    record = RECORD.after_standing(patient.stand(rng)).after_leaning(replace(patient, stance_mm=(15, 0)).lean(rng))
    assert record.reach_mm == pytest.approx(reach, abs=2)
    assert re.search("had shifted 1[456] mm", words(visit_page(SOMEONE, Visit(record, None), [])))


def test_a_carried_scale_follows_the_one_axis_that_was_tested():
    record = reached(20, 24).record.with_scale((115, 70), "earlier reach")
    assert record.scaled_to_reach().conditions.tilt_scale_mm == (25, 30, 70, 70)


def test_the_difficulty_is_followed():
    visits = [Visit(RECORD, None, difficulty=Estimate(each, each - 3, each + 3)) for each in (40, 42, 39, 41, 60)]
    assert said(visits) == "Difficulty at which 70% are won: up 20 points since the first visit"


@pytest.mark.parametrize(("spread", "changed"), [(0.01, True), (0.3, False)])
def test_a_change_must_exceed_the_uncertainty_of_the_fit(spread, changed):
    visits = [Visit(RECORD, clone({}, speed=0.3)), Visit(RECORD, clone({}, spread, speed=0.6))]
    assert bool(progress_of(visits).changes) == changed


def test_a_visit_without_a_reach_test_keeps_the_last_finding():
    keyboard = Visit(VisitRecord(conditions=Conditions(device="keyboard")), clone({}, speed=0.5))
    assert said([reached(60), reached(30), keyboard]) == (
        "Reach left: down 30 mm (50%) since the test before, as of its last test"
    )


def test_play_is_compared_within_a_device_and_other_differences_are_named():
    keyboard = Visit(VisitRecord(conditions=Conditions(device="keyboard")), clone({}, speed=0.2))
    helped = Visit(VisitRecord(conditions=BOARD.but(support="a helper")), clone({}, speed=0.8))
    progress = progress_of([reached(80), keyboard, helped])
    assert not progress.compared
    assert all(word in text for word, text in zip(("device", "support"), progress.warnings, strict=True))


def test_the_bias_counts_from_the_centre_of_the_clones_own_runs():
    assert measures_of(Visit(RECORD, clone({"centre_mm": "-30.0 0.0"}, bias_x=0.1)))["bias_x"].value == -20
    assert measures_of(Visit(RECORD, clone({}, bias_x=0.1))) == {}


def test_the_reach_test_replaces_the_models_reach():
    assert set(measures_of(reached(50)._replace(clone=clone({}, reach_left=0.5)))) == {"reach_left", "reach_right"}


def add_visits(player, reaches, days_ago=0):
    for weeks, left in enumerate(reversed(reaches)):
        date = datetime.date.today() - datetime.timedelta(days_ago + 7 * weeks)
        player.start_visit(reached(left, conditions=BOARD.but(date=date)).record, f"{date}-100000")


@pytest.mark.parametrize(("days", "away"), [(13, False), (14, True)])
def test_the_caseload_says_who_has_not_played_lately(tmp_path, days, away):
    add_visits(player := Workspace(tmp_path).add_player(PlayerRecord(code="P-01")), [30], days)
    assert (overview(player)["days_since_visit"], overview(player)["away"]) == (days, away)


@pytest.mark.parametrize(("reaches", "dropped"), [((40, 70), False), ((70, 40), True)])
def test_the_caseload_tells_a_drop_from_a_gain(tmp_path, reaches, dropped):
    add_visits(player := Workspace(tmp_path).add_player(PlayerRecord(code="P-01")), reaches)
    assert (overview(player)["changed"], overview(player)["dropped"]) == (True, dropped)


def test_the_spreadsheets_columns_do_not_depend_on_who_is_first(tmp_path):
    workspace = Workspace(tmp_path)
    empty = caseload_csv(workspace).splitlines()[0]
    workspace.add_player(PlayerRecord(code="A"))
    add_visits(workspace.add_player(PlayerRecord(code="B")), [45, 45, 47, 46, 60, 70, 76, 48])
    assert caseload_csv(workspace).splitlines()[0] == empty
    nobody, *earlier, last = csv.DictReader(io.StringIO(caseload_csv(workspace)))
    assert [row["weaker_side"] for row in (nobody, *earlier[-2:], last)] == ["", "", "", "left"]
    assert [row["reach_left_change"] for row in (earlier[-1], last)] == ["", "lower"]
    assert last["reach_right_change"] == ""
