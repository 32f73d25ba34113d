import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import bclone
from bclone.core.contract.registry import get_domain
from bclone.games.gym.tables.columns import Wanted
from bclone.games.gym.tables.episodes import read_table

GAME, NAMES = "CartPole-v1", ["position", "velocity", "angle", "spin"]


@pytest.fixture(scope="module")
def played():
    return bclone.simulate(None, "linear", {"angle_weight": 8, "spin_weight": 1}, domain=GAME, runs=3)


@pytest.fixture
def table(played):
    frame = bclone.to_pandas(played).rename(columns={"run": "episode", "reset_seed": "seed"})
    frame = frame.rename(columns={f"observation_{n}": name for n, name in enumerate(NAMES)})
    frame["action"] = frame["action_1"].where(frame.duplicated("episode", keep="last"))
    return frame.assign(step=frame.groupby("episode").cumcount(), player="Zoë")[
        ["player", "episode", "step", "seed", *NAMES, "action"]
    ]


def rows(runs):
    return [run.stack([*get_domain(GAME).signals["observation"], "action_1"]).round(9).tolist() for run in runs]


SAVED = {
    "plainly": lambda table, path: table.to_csv(path, index=False),
    "with pandas' index": lambda table, path: table.to_csv(path),
    "by a German Excel": lambda table, path: table.to_csv(path, index=False, sep=";", decimal=",", encoding="cp1252"),
    "as Unicode text": lambda table, path: table.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "by R": lambda table, path: table.to_csv(path, na_rep="NA", quoting=2),
    "as a workbook": lambda table, path: table.to_excel(path, index=False, engine="openpyxl"),
    "with other columns first": lambda table, path: table.iloc[:, ::-1].assign(mood=3).to_csv(path, index=False),
    "sorted by step": lambda table, path: table.sort_values(["step", "episode"]).to_csv(path, index=False),
    "without episodes": lambda table, path: table.drop(columns=["episode", "step"]).to_csv(path, index=False),
    "in capitals": lambda table, path: table.rename(columns=str.upper).to_csv(path, index=False),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_table_gives_the_episodes_however_it_was_saved(how, table, played, tmp_path):
    SAVED[how](table, path := tmp_path / ("e.xlsx" if "workbook" in how else "e.csv"))
    loaded = bclone.load_episodes(path, GAME)
    assert rows(loaded) == rows(played)
    assert [(run.meta["player"], run.meta["reset_seed"]) for run in loaded] == [
        ("Zoë", run.meta["reset_seed"]) for run in played
    ]


def test_a_last_row_with_an_action_loses_no_decision(table, played, tmp_path):
    table.dropna().to_csv(tmp_path / "e.csv", index=False)
    loaded = bclone.load_episodes(tmp_path / "e.csv", GAME)
    assert bclone.evaluate("linear", loaded, params={"spin_weight": 1}).log_losses == pytest.approx(
        bclone.evaluate("linear", played, params={"spin_weight": 1}).log_losses
    )


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda table: table.drop(columns="spin"), "takes 4 columns, and there are 3"),
        (lambda table: table.drop(columns="action"), "no column 'action'"),
        (
            lambda table: table.assign(action=table["action"].map({0: "left", 1: "right"})),
            "line 2: 'action' must be a number",
        ),
        (lambda table: table.assign(action=table["action"] + 1), "whole numbers from 0 to 1"),
        (
            lambda table: table.assign(angle=table["angle"].mask(table.index == 4)),
            "line 6: 'angle' must be a number, and is empty",
        ),
        (lambda table: table.assign(step=table["step"] // 2), "same step twice"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(spoil, problem, table, tmp_path):
    spoil(table).to_csv(tmp_path / "e.csv", index=False)
    with pytest.raises(bclone.InputError, match=problem):
        bclone.load_episodes(tmp_path / "e.csv", GAME)


def test_columns_out_of_order_are_noticed(table, tmp_path):
    table.to_csv(tmp_path / "e.csv", index=False)
    assert not bclone.check("linear", bclone.load_episodes(tmp_path / "e.csv", GAME)).warnings
    with pytest.warns(bclone.InputWarning, match="do not lead to the recorded observations"):
        bclone.check("linear", bclone.load_episodes(tmp_path / "e.csv", GAME, observations=NAMES[::-1]))


def test_the_command_line_goes_from_a_table_to_a_clone(cli, table):
    table.assign(player=table["episode"].map({0: "../a", 1: "b", 2: "b"})).to_csv("two.csv", index=False)
    written = cli("import", "two.csv", "--domain", GAME, "--out", "runs", "--json").json["files"]
    assert [Path(file).parent.as_posix() for file in written] == ["runs/player-___a", "runs/player-b", "runs/player-b"]
    table.to_csv("one.csv", index=False)
    assert "--domain" in cli("fit", "one.csv", "--out", "c.json").err
    fitted = cli("fit", "one.csv", "--domain", GAME, "--budget", 20, "--no-certainty", "--out", "c.json", "--json")
    assert fitted.json["params"]["spin_weight"] > 0
    assert cli("evaluate", "c.json", "one.csv", "--json").json["log_loss"] < np.log(2)


def test_a_minari_data_set_gives_its_episodes(played, tmp_path, monkeypatch):
    minari = pytest.importorskip("minari")
    from minari.data_collector import EpisodeBuffer

    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    buffers = [
        EpisodeBuffer(
            id=number,
            seed=int(run.meta["reset_seed"]),
            observations=get_domain(GAME).sample(run, "observation").astype(np.float32),
            actions=run["action_1"][:-1].astype(int),
            rewards=run["reward"][:-1],
            terminations=np.arange(len(run) - 1) == len(run) - 2,
            truncations=np.zeros(len(run) - 1, bool),
        )
        for number, run in enumerate(played)
    ]
    with warnings.catch_warnings(action="ignore"):
        dataset = minari.create_dataset_from_buffers("poles/test-v0", buffers, env=gymnasium.make(GAME))
    for source in (dataset, "minari:poles/test-v0", tmp_path / "poles/test-v0"):
        loaded = bclone.load_episodes(source, GAME)
        assert (rows(loaded), loaded[1].meta["reset_seed"]) == (rows(played), played[1].meta["reset_seed"])
    with pytest.raises(bclone.InputError, match="of another game"):
        bclone.load_episodes(dataset, "MountainCar-v0")
    with pytest.raises(bclone.InputError, match="Minari cannot open it"):
        bclone.load_episodes("minari:poles/absent-v0", GAME)


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table.drop(columns="seed").assign(block=table["episode"], episode=1),
        lambda table: table.drop(columns=["seed", "step"]).rename(columns={"episode": "ep"}),
        lambda table: table.drop(columns=["seed", "step", "episode"]).assign(dones=table["action"].isna()),
        lambda table: table.drop(columns=["step", "episode"]),
        lambda table: table.assign(response=1),
        lambda table: table.assign(player=table["player"].mask(table.index == 2, "ZOË.")),
        lambda table: table.rename(columns=" {} ".format),
    ],
)
def test_episodes_are_told_apart_however_a_table_marks_them(change, table, played, tmp_path):
    change(table).to_csv(tmp_path / "e.csv", index=False)
    assert rows(bclone.load_episodes(tmp_path / "e.csv", GAME)) == rows(played)


def test_numbered_actions_go_by_their_numbers(tmp_path):
    (tmp_path / "e.csv").write_text(
        "position,velocity,action_2,action_0,action_1\n0,0,1,0,0\n0,0,0,1,0\n", encoding="utf-8"
    )
    (run,) = bclone.load_episodes(tmp_path / "e.csv", "MountainCar-v0")
    assert run.stack(["action_0", "action_1", "action_2"]).argmax(axis=1).tolist() == [2, 0, 0]


def test_a_tuple_of_discrete_values_takes_a_column_each(tmp_path):
    (tmp_path / "e.csv").write_text("episode,hand,dealer,ace,action\n1,14,10,0,1\n1,19,10,0,0\n", encoding="utf-8")
    (run,) = bclone.load_episodes(tmp_path / "e.csv", "Blackjack-v1")
    assert np.flatnonzero(get_domain("Blackjack-v1").sample(run, "observation")[1]).tolist() == [19, 42, 43]


def test_a_folder_of_traces_may_hold_other_metadata_and_lack_the_domain(played, tmp_path):
    bclone.save([run.with_meta({}) for run in played], tmp_path)
    (tmp_path / "metadata.json").write_text("{}", encoding="utf-8")
    with pytest.warns(bclone.InputWarning):
        assert rows(bclone.load_episodes(tmp_path, GAME)) == rows(played)


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
def test_a_table_that_is_mostly_text_is_read_between_its_headings_and_its_total(tmp_path, separator):
    rows = [
        "Details,,,,,,Values,",
        "player,group,condition,day,session,episode,state,choice",
        ",,,,,,(m),(key)",
        *(f"Anna\xa0B,old,eyes open,monday,first,one,{step / 4},{step % 2}" for step in range(3)),
        "Total,,,,,,0.75,1",
    ]
    (tmp_path / "steps.csv").write_text("\n".join(rows).replace(",", separator), encoding="utf-8")
    with pytest.warns(bclone.InputWarning, match="Left out the row 'Total' on line 7"):
        (episode,) = read_table(tmp_path / "steps.csv", Wanted(["state"], 1))
    assert episode.observations[:3, 0].tolist() == [0, 0.25, 0.5]
    assert episode.actions[:, 0].tolist() == [0, 1, 0]
    assert episode.labels["player"] == "Anna B"


def test_a_second_import_adds_only_the_new_episodes(cli, table):
    command = "import", "e.csv", "--domain", GAME, "--out", "runs", "--json"
    table[table["episode"] < 2].to_csv("e.csv", index=False)
    first = cli(*command).json["files"]
    table.to_csv("e.csv", index=False)
    assert cli(*command).json["files"][:2] == first
    assert "3 of the 3 runs were already" in cli(*command).json["warnings"][-1]
    assert len(list(Path("runs").rglob("*.csv"))) == 3
