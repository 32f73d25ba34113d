"""A folder of profiles that `fit-many` keeps up to date."""

import json
from contextlib import suppress
from pathlib import Path

from bclone.controllers.fingerprints import fingerprint
from bclone.core.clones.profile import Profile, load_profile
from bclone.core.contract.plugins import active_plugins
from bclone.inference.outputs import save_profile
from bclone.traces.errors import InputError
from bclone.traces.files import read_text
from bclone.traces.storage import digest
from bclone.traces.trace import Trace

_KEY = "asked"


def request_key(runs: list[Trace], agent: str | None, *options: object) -> str:
    """A hash of all that a fit was given, with the content of any file that holds its agent."""
    file = Path((agent or "").rpartition(":")[0] or agent or "")
    sources = [read_text(file) if file.is_file() else agent, *(each.source for each in active_plugins)]
    return fingerprint(list(map(digest, runs)), sources, json.dumps(options, default=str, sort_keys=True))


def up_to_date(path: Path, key: str) -> Profile | None:
    """The profile at this path, if it came from a finished fit of the same request."""
    with suppress(InputError):
        profile = load_profile(path)
        if profile.fit and profile.fit.settings.get(_KEY) == key:
            return profile
    return None


def keep(profile: Profile, path: Path, key: str) -> None:
    assert profile.fit
    fit = profile.fit.model_copy(update={"settings": profile.fit.settings | {_KEY: key}})
    save_profile(profile.model_copy(update={"fit": fit}), path)
