"""One table with its people, trials, conditions and outcomes."""

import subprocess
import sys
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pandas
import pytest

import bclone

GAME = "Slide-v0"


class Slide(gymnasium.Env):
    observation_space, action_space, dt = gymnasium.spaces.Box(-9, 9, (1,), float), gymnasium.spaces.Discrete(2), 0.5

    def __init__(self, slope=0.0, windy=False):
        self.slope = slope

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.x, self.steps = self.np_random.normal(0, 0.1), 0
        return np.array([self.x]), {}

    def step(self, action):
        self.x, self.steps = self.x + self.slope + 0.6 * action - 0.3, self.steps + 1
        return np.array([self.x]), 0.0, False, self.steps == 8, {"is_success": abs(self.x) < 1}


gymnasium.register(GAME, Slide)


def study():
    """Two simulated people who push towards the middle, and sometimes slip."""
    rng, rows = np.random.default_rng(0), []
    for person in ("simulated-1", "simulated-2"):
        for trial, slope in enumerate([0, 0.1, 0.5] * 3):
            env, steps = Slide(slope), []
            (x,), _ = env.reset(seed=trial)
            for step in range(8):
                steps.append((person, trial, slope, step / 2, x, int((x < 0) != (rng.random() < 0.1))))
                (x,), *_, info = env.step(steps[-1][-1])
            rows += [(*each, int(info["is_success"])) for each in steps]
    return pandas.DataFrame(rows, columns=["person", "trial", "slope", "time", "x", "action", "success"])


TABLE = study()
FIRSTS = TABLE[TABLE["time"] == 0]
EXPECTED = [(row.person, row.slope, ("lost", "won")[row.success], row.x, 9) for row in FIRSTS.itertuples()]
LAST = TABLE["time"] == 3.5


def read(table, **options):
    runs = bclone.load(table, domain=GAME, **options)
    metas = [(run.meta["player"], float(run.meta["condition_slope"]), run.meta["outcome"]) for run in runs]
    return sorted((*meta, run["observation_0"][0], len(run)) for meta, run in zip(metas, runs, strict=True))


FORMS = {
    "as it is": TABLE,
    "other names": TABLE.set_axis(["Subject ID", "Trial No", "Slope", "Time (s)", "x", "Action", "Won"], axis=1),
    "an index": TABLE.set_index(["person", "trial"]),
    "shuffled": TABLE.sample(frac=1, random_state=0),
    "no clock": TABLE.drop(columns="time"),
    "no trials": TABLE.drop(columns="trial"),
    "milliseconds since the start": TABLE.assign(time=TABLE.index * 500),
    "trials counted within conditions": TABLE.assign(trial=TABLE["trial"] // 3)
    .sort_values(["person", "slope"])
    .drop(columns="time"),
    "steps that start again within a number": TABLE.assign(trial=1, time=TABLE["time"] * 2).rename(
        columns={"time": "step"}
    ),
    "words": TABLE.assign(result=TABLE["success"].map({0: "Failed", 1: "WIN"})).drop(columns="success"),
    "success at the last step": TABLE.assign(is_success=LAST & (TABLE["success"] == 1)).drop(columns="success"),
    "each fact once": TABLE.assign(slope=TABLE["slope"].where(TABLE["time"] == 0), success=TABLE["success"][LAST]),
    "more about the people": TABLE.assign(task="slide", age=np.where(TABLE["person"] == "simulated-1", 30, 40)),
}


@pytest.mark.filterwarnings("error::bclone.InputWarning")
@pytest.mark.parametrize("form", FORMS)
def test_a_study_is_read_under_the_names_that_researchers_use(form):
    assert read(FORMS[form]) == sorted(EXPECTED)


def test_a_row_of_units_is_passed_over(tmp_path):
    header, _, body = TABLE.to_csv(index=False).partition("\n")
    (tmp_path / "t.csv").write_text(f"{header}\n,,1/s,s,m,key,0/1\n{body}", encoding="utf-8")
    assert read(tmp_path / "t.csv") == sorted(EXPECTED)


@pytest.mark.parametrize(
    ("table", "options", "problem"),
    [
        (TABLE.assign(slope=TABLE["slope"] + LAST), {}, "line 2: the condition 'slope' changes within"),
        (TABLE.assign(slope="steep"), {}, "line 2.*'slope' must be a number"),
        (TABLE.assign(size=1), {"conditions": "size"}, "takes no keyword argument 'size'.*slope, windy"),
        (TABLE, {"conditions": "slop"}, "Did you mean 'slope'"),
        (TABLE.assign(success="so-so"), {}, "line 9: 'success' is 'so-so'"),
    ],
)
def test_a_bad_condition_or_outcome_says_why(table, options, problem):
    with pytest.raises(bclone.InputError, match=problem):
        read(table, **options)


@pytest.mark.parametrize(
    ("table", "warning"),
    [
        (TABLE.rename(columns={"person": "rat"}).drop(columns="time"), "differ in rat.*tells people apart"),
        (TABLE.rename(columns={"slope": "steepness"}), "differ in steepness.*slope, windy"),
        (TABLE.assign(time=TABLE["time"] / 5), "advances by 0.1 a row, and a step of the game lasts 0.5 s"),
    ],
)
def test_what_may_be_misread_is_warned_of(table, warning):
    with pytest.warns(bclone.InputWarning, match=warning):
        assert len(bclone.load_episodes(table, GAME)) == len(EXPECTED)


def test_import_never_puts_two_people_into_one_folder(cli):
    def folders(table, *options):
        table.to_csv("t.csv", index=False)
        done = cli("import", "t.csv", "--domain", GAME, "--out", "runs", "--json", *options)
        return done.err or sorted({Path(file).parent.relative_to("runs").as_posix() for file in done.json["files"]})

    rats = TABLE.rename(columns={"person": "rat"})
    assert folders(rats, "--by", "rat", "--conditions", "slope") == ["rat-simulated-1", "rat-simulated-2"]
    assert read("runs/rat-simulated-1") == sorted(EXPECTED[:9])
    assert folders(TABLE, "--by", "slope")[:2] == ["slope-0_0/player-simulated-1", "slope-0_0/player-simulated-2"]
    namesakes = TABLE.assign(group=TABLE["person"].str[-1], person=1)
    assert "in the groups '1' and '2'" in folders(namesakes)
    assert folders(namesakes, "--by", "group,person") == ["group-1/player-1", "group-2/player-1"]


def test_import_tells_of_missing_outcomes_and_of_an_earlier_import(cli):
    def notes(table):
        table.to_csv("t.csv", index=False)
        return cli("import", "t.csv", "--domain", GAME, "--out", "runs", "--json").json["warnings"]

    gaps = TABLE.assign(success=TABLE["success"].where(TABLE["trial"] != 2))
    assert notes(gaps) == ["The outcome is missing or 'stopped' in 2 of 18 episodes."]
    repeated, earlier = notes(TABLE)
    assert repeated.startswith("16 of the 18 runs")
    assert "import it into a new folder" in earlier


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize("left_out", [[], ["episode"], ["episode", "reward"]])
@pytest.mark.parametrize("game", ["CartPole-v1", "FrozenLake-v1"])
def test_the_log_of_a_vector_environment_gives_its_episodes(game, left_out, mode):
    envs = gymnasium.make_vec(game, 2, "sync", vector_kwargs={"autoreset_mode": mode})
    seen, rng, rows, ends = envs.reset(seed=0)[0], np.random.default_rng(0), [], [[], []]
    for step in range(150):
        after, rewards, terminated, truncated, _ = envs.step(
            actions := rng.integers(envs.single_action_space.n, size=2)
        )
        for env, done in enumerate(terminated | truncated):
            rows.append([step, env, len(ends[env]), actions[env], rewards[env], done, *np.ravel(seen[env])])
            ends[env] += [step] * int(done)
        seen = after
    names = ["at", "env", "episode", "action", "reward", "done", *(f"obs_{n}" for n in range(seen[0].size))]
    table = pandas.DataFrame(rows, columns=names)
    table = table[table["at"] <= table["env"].map(lambda env: ends[env][-1])].drop(columns=["at", *left_out])
    with warnings.catch_warnings(action="ignore"):
        runs = bclone.load_episodes(table, game)
    for env, own in enumerate(ends):
        lengths = [own[0] + 1, *(np.diff(own) - (mode == "NextStep"))]
        assert [len(run) - 1 for run in runs if run.meta["env"] == str(env)] == lengths


@pytest.fixture(scope="module")
def people():
    settings = bclone.Settings(budget=60, certainty=False)
    return bclone.fit_people(TABLE, GAME, unseen={"slope": [0.5, 0.8]}, settings=settings, runs=30, workers=1)


def test_one_call_predicts_everyone_under_conditions_that_the_fit_never_saw(people):
    table = bclone.to_pandas(people).set_index(["player", "slope"])
    assert table["observed"].dropna().to_dict() == FIRSTS.groupby(["person", "slope"])["success"].mean().to_dict()
    own = table.loc["simulated-2"]
    assert (own["fitted"].tolist(), own["runs"].tolist()) == ([True, True, False, False], [3, 3, 3, 0])
    assert own["predicted"][0.0] > 0.7 > 0.2 > own["predicted"][0.5]
    assert table.eval("low <= predicted <= high and simulated").all()
    assert [len(each.fit.traces) for each in people.profiles.values()] == [6, 6]
    assert set(bclone.to_pandas(people, "parameters")["player"]) == {"simulated-1", "simulated-2"}


def test_the_figure_shows_the_table_and_says_that_the_people_are_simulated(people, tmp_path):
    figure = people.plot(tmp_path / "success.png")
    predicted, *observed = figure.axes[1].lines
    assert predicted.get_xydata().tolist() == [[row.conditions["slope"], row.predicted] for row in people.success[:4]]
    assert [dot.get_markerfacecolor() == "white" for dot in observed] == [False, False, True]
    assert "simulated" in figure.get_suptitle()
    assert (tmp_path / "success.png").exists()


def test_a_misspelt_unseen_condition_stops_before_any_fit():
    with pytest.raises(bclone.InputError, match="Did you mean 'slope'"):
        bclone.fit_people(TABLE, GAME, unseen={"slop": 1})


@pytest.mark.slow
def test_a_script_with_its_own_game_and_no_main_guard_gives_the_same_on_workers(people, tmp_path):
    call = "fit_people(TABLE, GAME, unseen={'slope': [0.5, 0.8]}, settings=bclone.Settings(budget=60, certainty=False)"
    ending = f"print([row.predicted for row in bclone.{call}, runs=30, workers=2).success])"
    (script := tmp_path / "script.py").write_text(Path(__file__).read_text("utf-8") + ending, encoding="utf-8")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
    assert done.stdout.strip() == str([row.predicted for row in people.success]), done.stderr


def test_the_tutorial_shows_its_game_as_it_is():
    root = Path(__file__).parents[3]
    code = (root / "examples/cursor/cursor.py").read_text(encoding="utf-8").partition("\n\n")[2]
    assert code in (root / "docs/tutorials/researcher.md").read_text(encoding="utf-8")
