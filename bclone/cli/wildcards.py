"""Wildcards and `~` in paths, which the shells of Windows leave to the program."""

import glob
import os
from collections.abc import Iterator
from typing import Any

import typer


def expanded(words: list[str], app: typer.Typer) -> Iterator[str]:
    """A word that is itself a path, matches nothing, or is an option's value keeps its wildcards."""
    for before, word in zip(["", *words], words, strict=False):
        if word.startswith(("~/", "~\\")):
            word = os.path.expanduser(word)
        is_pattern = {"*", "?"} & set(word) and not os.path.lexists(word) and not _takes_a_value(before, words, app)
        yield from (is_pattern and sorted(glob.glob(word.replace("[", "[[]")))) or [word]


def _takes_a_value(option: str, words: list[str], app: typer.Typer) -> bool:
    group: Any = typer.main.get_command(app)
    command = next((group.commands[word] for word in words if word in group.commands), group)
    return option.startswith("-") and any(option in each.opts and not each.is_flag for each in command.params)
