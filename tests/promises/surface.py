"""List what programs can rely on, and tell what a later version has lost of it.

A listing has one item a line, as `owner > item: trait, trait`. Items and traits may be added, and never go.
The exception is `required`: it may go, and may not appear on anything whose owner was promised.

With a release installed, `python tests/promises/surface.py` writes its listings to `release-VERSION` beside this
file. The tests check every such folder, so keep the earlier ones, and never edit them.
"""

import dataclasses
import inspect
import io
import json
import re
import tomllib
import typing
from contextlib import chdir, redirect_stdout, suppress
from importlib.metadata import entry_points
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from unittest.mock import patch

import typer.main
from fastapi import FastAPI, routing
from starlette.routing import WebSocketRoute

import bclone
from bclone.cli import app, main

HERE = Path(__file__).resolve().parent
FORMATS = HERE.parent / "formats"


def item(*parts):
    return " > ".join(parts)


def read_listing(file):
    lines = (line.partition(": ") for line in file.read_text(encoding="utf-8").splitlines())
    return {name: traits.split(", ") if traits else [] for name, _, traits in lines}


def write_listing(listing, file):
    lines = (f"{name}: {', '.join(traits)}" if traits else name for name, traits in listing.items())
    file.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")


def promised(section):
    """That listing of each release."""
    return [read_listing(file) for file in sorted(HERE.glob(f"release-*/{section}.txt"))]


def broken_promises(before, now):
    broken = []
    for name, traits in before.items():
        if name not in now:
            broken.append(f"{name} is gone")
        else:
            lost = [trait for trait in traits if trait not in now[name] and trait != "required"]
            broken += [f"{name} is no longer '{trait}'" for trait in lost]
    for name, traits in now.items():
        if "required" in traits and "required" not in before.get(name, ()) and name.rpartition(" > ")[0] in before:
            broken.append(f"{name} is now required")
    return broken


# The Python API

_PROTOCOLS = ("__call__", "__contains__", "__getitem__", "__iter__", "__len__")


def python_api():
    listing = {}
    for name in bclone.__all__:
        value = getattr(bclone, name)
        if inspect.isclass(value):
            listing |= describe_class(name, value)
        elif callable(value):
            listing |= describe_function(name, value) | _held_by(item(name, "result"), _hints(value).get("return"))
        else:
            listing[name] = []
    return listing


def describe_function(name, function, bound=False):
    listing = {name: ["callable"]}
    for position, argument in enumerate(list(inspect.signature(function).parameters.values())[bound:]):
        if argument.kind in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD):
            stars = "*args" if argument.kind == argument.VAR_POSITIONAL else "**kwargs"
            listing[item(name, stars)] = [f"at position {position}"] * (stars == "*args")
        else:
            traits = [f"at position {position}"] * (argument.kind != argument.KEYWORD_ONLY)
            traits += ["by name"] * (argument.kind != argument.POSITIONAL_ONLY)
            listing[item(name, argument.name)] = traits + ["required"] * (argument.default is argument.empty)
    return listing


def describe_class(name, cls):
    # Programs catch, unpack and `replace` by these. Private bases are free to change.
    bases = [base for base in cls.__mro__[1:] if not _is_private(base) and base.__name__ not in ("ABC", "object")]
    listing = {
        name: [f"subclass of {base.__name__}" for base in bases] + ["a dataclass"] * dataclasses.is_dataclass(cls)
    }
    with suppress(ValueError):  # A plain exception has no signature.
        listing |= describe_function(item(name, "constructor"), cls)
    return listing | _members(name, cls)


def _members(owner, cls):
    listing, hints = {}, _hints(cls.__init__) | _hints(cls)
    own = [base for base in cls.__mro__ if _is_ours(base)]
    names = {name for base in own for name in (*vars(base), *inspect.get_annotations(base))} | _set_on_instances(cls)
    for name in sorted(names - {"model_config", "model_post_init"}):
        if name.startswith("_") and name not in _PROTOCOLS:
            continue
        member, path = getattr(cls, name, None), item(owner, name)
        if inspect.isfunction(member) or inspect.ismethod(member):
            takes_self = inspect.isfunction(inspect.getattr_static(cls, name))
            listing |= describe_function(path, member, bound=takes_self)
            listing[path] += ["on the class"] * (not takes_self)
            # A new abstract method would break every subclass.
            listing[path] += ["required"] * (name in getattr(cls, "__abstractmethods__", ()))
        else:
            listing |= {path: []} | _held_by(path, hints.get(name))
    return listing


def _held_by(owner, hint):
    """The members of a class that has no public name, such as a profile's verdict, by the way to reach them."""
    if inspect.isclass(hint) and not typing.get_args(hint):
        return _members(owner, hint) if _is_private(hint) else {}
    return {name: traits for part in typing.get_args(hint) for name, traits in _held_by(owner, part).items()}


def _set_on_instances(cls):
    """Attributes that only `__init__` knows of."""
    if cls is bclone.InputError:
        return set(vars(cls("a problem")))
    if cls is bclone.Optimizer:
        subclass = type("Idle", (cls,), {"generations": lambda self: iter(())})
        return set(vars(subclass(None, [0.5], 0)))
    return set()


def _hints(value):
    try:
        return typing.get_type_hints(value)
    except NameError:  # A name that is imported only for type checkers.
        return inspect.get_annotations(value)


def _is_ours(cls):
    return cls.__module__.partition(".")[0] == "bclone"


def _is_private(cls):
    return _is_ours(cls) and not any(cls is getattr(bclone, name) for name in bclone.__all__)


# The command line


def command_line():
    listing = {}
    for name, command in typer.main.get_command(app).commands.items():
        listing[name], position = [], 0
        for parameter in command.params:
            traits = ["repeats"] * (parameter.multiple or parameter.nargs == -1)
            required = ["required"] * parameter.required
            if parameter.param_type_name == "argument":
                # Nobody types an argument's name, so only its place counts.
                position += 1
                listing[item(name, f"argument {position}")] = traits + required
            else:
                kind = ["a flag" if parameter.is_flag else "takes a value"]
                kind += [f"reads {parameter.envvar}"] * bool(parameter.envvar)
                for spelling in (*parameter.opts, *parameter.secondary_opts):
                    listing[item(name, spelling)] = kind + traits
                # On one spelling only, so that a required option may gain a short form.
                listing[item(name, max(parameter.opts, key=len))] += required
    return listing


# Built-in names


def names(cli):
    listing = {}
    for entry in sorted(entry_points(group="bclone.domains")):
        if entry.dist.name == "bclone":
            listing |= _domain_names(f"domain {entry.name}", entry.load()(), cli)
    for name in _optimizers():
        listing |= {f"optimizer {name}": []} | _space(f"optimizer {name}", bclone.Settings(name).algorithm.settings)
    listing |= {f"experiment {name}": [] for name in cli("experiment", "--json").json["experiments"]}
    project = tomllib.loads((HERE.parent.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    listing |= {f"extra {name}": [] for name in project["optional-dependencies"]}
    return listing | {f"script {name}": [] for name in project["scripts"]}


def _domain_names(owner, domain, cli):
    levels = cli("levels", "--domain", domain.name, "--json").json["levels"]
    listing = {owner: []}
    for kind, found in (("level", levels), ("engine", domain.engines), ("signal", domain.signals)):
        listing |= {item(owner, f"{kind} {name}"): [] for name in found}
    for name, agent in domain.agents.items():
        path = item(owner, f"agent {name}")
        listing |= {path: []} | {item(path, f"preset {preset}"): [] for preset in agent.presets}
        listing |= _space(path, agent.space)
    return listing


def _space(owner, space):
    listing = {item(owner, f"group {entry.group}"): [] for entry in space.values() if entry.group}
    for name, entry in space.items():
        listing[item(owner, f"parameter {name}")] = [entry.kind, *(f"can be {choice}" for choice in entry.choices)]
    return listing


def _optimizers():
    """Only the error for an unknown one lists them. The promised ones are tried too, so its wording is free."""
    words = {name.split()[1] for each in promised("names") for name in each if name.startswith("optimizer ")}
    try:
        bclone.Settings("?")
    except bclone.InputError as error:
        words |= set(re.findall(r"[\w-]+", str(error)))
    for word in sorted(words):
        with suppress(bclone.InputError):
            yield bclone.Settings(word).optimizer


# What commands print

_BEND = "{stored}/levels/bend.toml"
_BOARD_LOG = "{formats}/workspace-1/players/p-01-85a4d05c/2025-12-01-100000/board/stand-001.csv"
_TWO_RUNS = "{stored}/human/runs/run-003.csv {stored}/human/runs/run-004.csv"
_ONE = "--workers 1"
#: A command has a further case, named after it, for each other shape of its output.
CASES = {
    "calibrate": "calibrate {stored}/human/runs --out level.toml",
    "compare": "compare {formats}/trace-1.csv {formats}/trace-1.csv",
    "demo": "demo",
    "design": "design human --from {here}/hurried.toml --win-rate 0.95 --count 1 --out levels",
    "evaluate": "evaluate cascade {formats}/trace-1.csv",
    "experiment": "experiment",
    "experiment by name": "experiment engines --quick",
    "export": "export maze-1 --out level.json",
    # Short runs cannot show fatigue, and these settle a combination, so that `doubts` and `combinations` have entries.
    "fit": f"fit {_TWO_RUNS} --free delay,hold,body_lag,damping,fatigue --budget 20 --out clone.json",
    "fit-many": f"fit-many {{stored}}/tracking/runs --free gain --out all {_ONE}",
    "import": "import {formats}/trace-1.csv --out runs",
    "inspect": "inspect {formats}/trace-1.csv",
    "levels": "levels",
    "maze": "maze --out maze.toml",
    "params": "params --agent human",
    "params with choices": "params --domain navigator",
    "preview": "preview human {here}/hurried.toml --runs 4",
    "preview of another game": "preview scripted {formats}/quest-map-1.txt --domain quest --runs 2",
    "report": "report {formats}/profile-1.json --out report.html",
    "route": "route maze-1",
    "simulate": "simulate maze-1",
    "studio": "studio --workspace workspace --port 0 --no-browser",
    "studio shortcut": "studio --workspace workspace --shortcut",
    "study": f"study {{here}}/study.toml --out results {_ONE}",
    "sway": f"sway {_BOARD_LOG}",
    "tune": f"tune --agent cascade --free tilt --level {_BEND} --budget 10 --trials 1 --teachers 2 --out s.toml {_ONE}",
}
# The keys of these are data, such as the names of parameters.
_MAPS = {
    *("combinations", "conditions", "doubts", "failed", "hidden", "intervals"),
    *("options", "outcomes", "parameters", "params", "start", "tallies", "versions"),
}


def _with_a_small_budget(settings, domain, for_domain=bclone.Settings.for_domain):
    return dataclasses.replace(for_domain(settings, domain), budget=settings.budget or 20)


def json_keys(case, cli):
    """Runs the case, in the current folder."""
    folders = {"formats": FORMATS, "stored": FORMATS / "release-0.1.0", "here": HERE}
    arguments = [word.format(**folders) for word in CASES[case].split()]
    with (
        # The studio must not stay open, nor put its shortcut on the real desktop.
        patch("uvicorn.Server.serve"),
        patch("platformdirs.PlatformDirs.user_desktop_dir", str(Path.cwd())),
        # `demo` and `fit-many` have no option for a budget.
        patch.object(bclone.Settings, "for_domain", _with_a_small_budget),
    ):
        result = cli(*arguments, "--json")
    assert result.code == 0, result.err
    return {case: []} | keys_of(case, result.json)


def keys_of(owner, value, is_map=False):
    listing = {}
    if isinstance(value, list):
        for entry in value:
            listing |= keys_of(item(owner, "[]"), entry)
    elif isinstance(value, dict):
        for key, entry in value.items():
            if is_map:
                listing |= keys_of(item(owner, "*"), entry, is_map=owner.endswith("tallies"))
            else:
                listing |= {item(owner, key): []} | keys_of(item(owner, key), entry, key in _MAPS)
    return listing


# The studio


def open_studio(cli, workspace):
    """The application that `bclone studio` would serve, and its link."""
    with patch("uvicorn.Server.serve", autospec=True) as serve:
        result = cli("studio", "--workspace", workspace, "--port", 0, "--no-browser", "--json")
    assert result.code == 0, result.err
    return serve.call_args.args[0].config.app, result.json["url"]


def routes(cli):
    # The server sees only the guard around the application, so the application is caught as it is made.
    with patch.object(FastAPI, "setup", autospec=True, side_effect=FastAPI.setup) as setup:
        open_studio(cli, "workspace")
    listing = {}
    # Newer versions of FastAPI keep included routers nested.
    for route in getattr(routing, "iter_route_contexts", iter)(setup.call_args.args[0].routes):
        # A client never sees the names of a path's variables.
        path = re.sub(r"\{.*?\}", "{}", route.path) or "/"
        socket = isinstance(getattr(route, "original_route", route), WebSocketRoute)
        for method in ["WEBSOCKET"] if socket else sorted(getattr(route, "methods", None) or ["GET"]):
            listing[f"{method} {path}"] = []
    return listing


def _run(*arguments):
    """As the tests' `cli` fixture, since a release is installed without pytest."""
    with redirect_stdout(io.StringIO()) as out:
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
    return SimpleNamespace(code=code, err=f"{arguments} failed", json=json.loads(out.getvalue() or "null"))


def _in_an_empty_folder(work, *arguments):
    with TemporaryDirectory() as folder, chdir(folder):
        return work(*arguments, _run)


if __name__ == "__main__":
    listings = {
        "api": python_api(),
        "commands": command_line(),
        "names": _in_an_empty_folder(names),
        "routes": _in_an_empty_folder(routes),
        "json": {key: [] for case in CASES for key in _in_an_empty_folder(json_keys, case)},
    }
    (release := HERE / f"release-{bclone.__version__}").mkdir(exist_ok=True)
    for section, listing in listings.items():
        write_listing(listing, release / f"{section}.txt")
