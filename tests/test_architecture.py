import ast
import re
import subprocess
import sys
import tomllib
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import bclone
from bclone.core.contract.registry import domain_names

ROOT = Path(__file__).parent.parent
LAYERS = ["traces", "physics", "controllers", "bclone", "experiments"]
#: Inside bclone/, from the bottom up.
FLOORS = [{"core"}, {"games"}, {"inference"}, {"board", "clinic", "research"}, {"cli", "studio", "__main__"}]


def imports_of(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{file} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", LAYERS)
def test_imports_run_downwards(folder):
    for file in (ROOT / folder).rglob("*.py"):
        for parts in (name.split(".") for name in imports_of(file)):
            if parts[0] == "bclone":
                layer = parts[1] if parts[1:] and parts[1] in LAYERS else "bclone"
                assert LAYERS.index(layer) <= LAYERS.index(folder), f"{file} imports {'.'.join(parts)}"


def source_files():
    files = {}
    for layer in LAYERS:
        for file in (ROOT / layer).rglob("*.py"):
            name = ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
            files[name if layer == "bclone" else f"bclone.{name}"] = file
    del files["bclone"]  # It only lists the public names, and loads them on use.
    return files


def module_graph():
    files = source_files()
    return {
        module: {name if name in files else name.rpartition(".")[0] for name in imports_of(file)}
        & files.keys() - {module}
        for module, file in files.items()
    }


@pytest.mark.parametrize("depth", [2, 3, None], ids=["folders", "subfolders", "modules"])
def test_there_is_no_cycle(depth):
    def unit(module):
        return ".".join(module.split(".")[:depth])

    graph = defaultdict(set)
    for module, imported in module_graph().items():
        if depth != 3 or module.split(".")[1] not in LAYERS:
            graph[unit(module)] |= set(map(unit, imported)) - {unit(module)}
    assert any(graph.values())
    TopologicalSorter(graph).prepare()


def test_imports_run_downwards_inside_bclone():
    floors = dict.fromkeys(LAYERS, -1) | {name: floor for floor, names in enumerate(FLOORS) for name in names}
    for module, imported in module_graph().items():
        if (folder := module.split(".")[1]) not in LAYERS:
            for other in imported:
                assert floors[other.split(".")[1]] <= floors[folder], f"{module} imports {other}"


def test_no_import_is_hidden():
    """The package's own list of public names reaches every floor, and so does a module's name in a string."""
    for module, file in source_files().items():
        names = set(imports_of(file))
        if module.split(".")[1] not in {*FLOORS[-1], "experiments"}:
            assert not names & {"bclone", *(f"bclone.{name}" for name in bclone.__all__)}, module
        # These load a user's code, an extra, and the experiments and layouts in their own folders.
        if names & {"importlib", "importlib.import_module"}:
            assert module.rpartition(".")[2] in ("plugins", "errors", "catalogue", "thesis", "layouts"), module


@pytest.mark.parametrize("folder", LAYERS)
def test_nothing_relies_on_the_default_encoding_or_on_fork(folder):
    for file in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            call = ast.unparse(node) if isinstance(node, ast.Call) else ""
            if re.match(
                r"(open|.*\.(read|write)_text|(file|path|draft)\.open)$", ast.unparse(node.func) if call else ""
            ):
                assert re.search("encoding=|'[rwa]b'", call), f"{file}: {call}"
            if re.match(r"(\w+\.)?(get_context|ProcessPoolExecutor|Pool)\(", call):
                assert "'spawn'" in call, f"{file}: {call}"


def test_only_the_board_and_the_clinic_know_a_game():
    games = set(domain_names()) | {"gym"}
    for module, file in source_files().items():
        if module.split(".")[1] in ("core", "inference", "research", "traces"):
            assert not any(games & set(name.split(".")) for name in imports_of(file)), module


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    folders = {file.parent.relative_to(ROOT).parts for layer in LAYERS for file in (ROOT / layer).rglob("*.py")}
    assert set(listed) == {".".join(parts if parts[0] == "bclone" else ("bclone", *parts)) for parts in folders}


def test_every_public_name_loads_and_is_documented():
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    for name in bclone.__all__:
        assert getattr(bclone, name).__name__ == name
        assert f"`{name}" in page


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "bclone", "fit", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "typer" in imported
    assert not any(heavy in imported for heavy in ("numba", "numpy", "matplotlib"))


@pytest.mark.parametrize("page", ["python.md", "models.md"])
def test_the_examples_in_the_manual_run(monkeypatch, page):
    monkeypatch.setattr("bclone.core.contract.registry._loaded", {})
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})
