"""The release's public names, commands and options are all still there. More may be added."""

import inspect
import re
import tomllib
from pathlib import Path

import bclone

RELEASE = Path(__file__).parent / "release-240f011"
NAMES = tomllib.loads((RELEASE / "names.toml").read_text(encoding="utf-8"))
COMMANDS = tomllib.loads((RELEASE / "commands.toml").read_text(encoding="utf-8"))


def takes(function, promised):
    """Whether every call that the promised parameters allowed still binds, and to the same names."""
    signature = inspect.signature(function)
    positional = re.findall(r"\w+", promised.partition("*")[0])
    required = [name for name in promised.split() if name.isidentifier()]
    try:
        signature.bind(**dict.fromkeys(required))
        signature.bind(**dict.fromkeys(re.findall(r"\w+", promised)))
        return list(signature.bind_partial(*positional).arguments) == positional
    except TypeError:
        return False


def members_of(cls):
    return {*dir(cls), *(field for base in cls.__mro__ for field in inspect.get_annotations(base))}


def test_every_name_is_public():
    assert {*NAMES["parameters"], *NAMES["members"]} - set(bclone.__all__) == set()


def test_functions_and_classes_take_their_parameters():
    assert [name for name, promised in NAMES["parameters"].items() if not takes(getattr(bclone, name), promised)] == []


def test_classes_have_their_members():
    lost = [
        f"{name}.{member}"
        for name, promised in NAMES["members"].items()
        for member in set(promised.split()) - members_of(getattr(bclone, name))
    ]
    assert lost == []


def test_commands_have_their_options(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")  # A narrow page of help cuts long options short.
    lost = []
    for command, promised in COMMANDS.items():
        # The help of one option may mention another, so only the start of a row counts.
        rows = re.findall(r"^\W*?((?:--[\w-]+[ ,]+)+)", cli(command, "--help").out, re.MULTILINE)
        shown = " ".join(rows).replace(",", " ").split()
        lost += [f"{command} {option}" for option in (*promised.split(), "--seed", "--json") if option not in shown]
    assert lost == []
