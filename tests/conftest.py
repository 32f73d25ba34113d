import gc
import json
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import bclone
from bclone.board.design import evolution
from bclone.cli import main
from bclone.core.contract.plugins import active_plugins
from bclone.core.contract.registry import met_agents, registered_agents

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# As in the command line: imports and compiling make many objects that live on, and searching them is time lost.
gc.set_threshold(50_000)

# One worker takes these, and another takes the other browser tests, which is about as long.
ONE_BROWSER = ("test_training.py", "test_keyboard_visit.py", "test_devices.py")


def pytest_collection_modifyitems(items):
    """Browser tests mostly wait, so two workers begin with them while the others compute.

    With `--dist=worksteal` each worker gets an equal stretch of this list, and an idle one takes from a stretch's end.
    """
    first = [item for name in ONE_BROWSER for item in items if item.path.name == name]
    second = [item for item in items if item.path.parent.name == "browser" and item not in first]
    # They play in real time on a busy machine. A second try is listed as a rerun, so that a race is still seen.
    for item in (*first, *second):
        item.add_marker(pytest.mark.flaky(reruns=1))
    share = len(items) // int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1))
    items[:] = first + [item for item in items if item not in first and item not in second]
    items[share:share] = second


@pytest.fixture(autouse=True)
def _forget_added_models():
    """Registrations last for a whole process, and one test's must not reach the next."""
    yield
    for added in (registered_agents, met_agents, active_plugins):
        added.clear()


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder, and gives its exit code, its output and its JSON."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        parsed = json.loads(out) if "--json" in arguments and out else None
        return SimpleNamespace(code=stop.value.code, out=out, err=err, json=parsed)

    return run


@pytest.fixture
def short_search(monkeypatch):
    """Levels are designed with about a fifth of the work."""
    monkeypatch.setattr(evolution, "_FULL_EFFORT", evolution.Effort(30, 6, 24, 160, 480, 480))


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("BCLONE_DATA")
    if not folder:
        pytest.skip("BCLONE_DATA does not name the folder of public data sets")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def scripted_run():
    return bclone.simulate("maze-1", "cascade", {"tilt_p": 8, "tilt_d": 2}, engine="pymunk")[0]
