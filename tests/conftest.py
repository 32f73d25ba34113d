import json
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import bclone
from bclone.cli import main
from bclone.domains.registry import met_agents, registered_agents
from bclone.plugins import active_plugins

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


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


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("BCLONE_DATA")
    if not folder:
        pytest.skip("BCLONE_DATA does not name the folder of public data sets")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def scripted_run():
    return bclone.simulate("maze-1", "cascade", {"tilt_p": 8, "tilt_d": 2}, engine="pymunk")[0]
