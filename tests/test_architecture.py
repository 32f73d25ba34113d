import ast
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import bclone
from bclone.domains.registry import domain_names

ROOT = Path(__file__).parent.parent
LAYERS = ["traces", "physics", "controllers", "bclone", "experiments"]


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


def test_the_core_knows_no_game():
    core = [
        *ROOT.glob("bclone/[a-z]*.py"),
        *ROOT.glob("bclone/certainty/*.py"),
        *ROOT.glob("bclone/search/*.py"),
        *ROOT.glob("bclone/fitting/*.py"),
        *ROOT.glob("bclone/research/*.py"),
        *ROOT.glob("bclone/domains/*.py"),
        *(file for file in ROOT.glob("traces/**/*.py") if file.stem != "trace"),  # It holds the default.
        *(ROOT / f"bclone/{name}.py" for name in ("level_design/clone", "level_design/outlook", "reports/clone_page")),
    ]
    games = {folder.name for folder in (ROOT / "physics").iterdir() if (folder / "__init__.py").exists()}
    assert games <= set(domain_names())
    for file in core:
        assert not any(games & set(name.split(".")) for name in imports_of(file)), file
        assert not any(f'"{game}"' in file.read_text(encoding="utf-8") for game in games), file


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


def test_the_examples_in_the_manual_run(monkeypatch):
    monkeypatch.setattr("bclone.domains.registry._loaded", {})
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})
