import copy
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, get_ident

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bclone

finite = st.floats(-1e99, 1e99)
words = st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]), max_size=20).map(lambda text: text + "!")


@st.composite
def traces(draw):
    times = sorted(draw(st.sets(st.floats(1e-3, 1e6), min_size=2, max_size=12)))
    column = st.lists(finite, min_size=len(times), max_size=len(times))
    return bclone.Trace(times, {"x": draw(column), "y": draw(column)}, meta={"player": draw(words)})


@pytest.mark.filterwarnings("ignore::bclone.InputWarning")
@given(trace=traces())
def test_a_trace_survives_its_file_to_the_last_digit(tmp_path, trace):
    (loaded,) = bclone.load(bclone.save(trace, tmp_path))
    assert np.array_equal(loaded.stack("txy"), trace.stack("txy"))
    assert loaded.meta == trace.meta


def test_events_survive_their_file(tmp_path):
    trace = bclone.Trace([0, 0, 1.5], events=[{"do": "go", "to": [1, 2]}, {"do": "é"}, {"n": {"a": 1}}], meta={"a": 1})
    (loaded,) = bclone.load(bclone.save(trace, tmp_path))
    assert (loaded.events, loaded.meta, loaded.t.tolist()) == (trace.events, trace.meta, [0, 0, 1.5])


def test_a_trace_cannot_be_changed_but_can_be_copied():
    x = np.zeros(2)
    trace = bclone.Trace([0, 1], {"x": x})
    x[0] = 5
    assert copy.deepcopy(trace)["x"][0] == 0
    with pytest.raises(ValueError, match="read-only"):
        trace["x"][0] = 1
    with pytest.raises(TypeError):
        trace.meta["level"] = "other"


@pytest.mark.parametrize(
    ("times", "x", "cause"),
    [([0], [1], "two rows"), ([0, 0], [1, 1], "must rise"), ([0, 1], [1, np.nan], "NaN"), ([0, 1], [1], "1 rows")],
)
def test_a_trace_is_checked_when_built(times, x, cause):
    with pytest.raises(bclone.InputError, match=cause):
        bclone.Trace(times, {"x": x})


def test_saving_never_overwrites_and_folders_load_in_counting_order(tmp_path):
    for number in range(3):
        bclone.save(bclone.Trace([0, 1], {"x": [number, 0], "y": [0, 0]}), tmp_path)
    (tmp_path / "run-001.csv").rename(tmp_path / "run-10.csv")
    assert [trace["x"][0] for trace in bclone.load(tmp_path)] == [1, 2, 0]


def test_two_writers_who_want_one_name_both_keep_their_runs(tmp_path, monkeypatch):
    # Each has found the name free, and has its draft ready, before either goes on.
    together, waited = Barrier(2, timeout=60), set()

    def meet_once(descriptor):
        if get_ident() not in waited:
            waited.add(get_ident())
            together.wait()

    def write(first):
        bclone.save([bclone.Trace([0, 1], {"x": [n, n], "y": [1, 2]}) for n in range(first, first + 5)], tmp_path)

    monkeypatch.setattr("os.fsync", meet_once)
    with ThreadPoolExecutor(2) as writers:
        list(writers.map(write, (0, 5)))
    assert sorted(run["x"][0] for run in bclone.load(tmp_path)) == list(range(10))
