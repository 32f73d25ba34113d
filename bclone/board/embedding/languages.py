"""The languages that a clone is written in. The one place where Godot 3 and Godot 4 differ is here."""

import json
import textwrap
from collections.abc import Iterable, Mapping
from importlib.resources import files
from typing import Any, NamedTuple

from jinja2 import Environment, FunctionLoader, StrictUndefined

#: The templates are written for Godot 4. These are all of their words that Godot 3 lacks, with what it has instead.
GODOT_3 = {
    "@export": "export",
    "DirAccess.make_dir_recursive_absolute(": "Directory.new().make_dir_recursive(",
    "FileAccess.file_exists(": "File.new().file_exists(",
    "FileAccess.open(path, FileAccess.WRITE)": "File.new()",
    "if file == null:": "if file.open(path, File.WRITE) != OK:",
    "Time.get_unix_time_from_system(": "OS.get_unix_time(",
}


class Language(NamedTuple):
    folder: str
    comment: str
    #: The clone, the logger and the scene's script: each one's template, and the name of its file.
    files: Mapping[str, str]
    #: Whether its compilers may guess a file's encoding, so that only ASCII is safe.
    ascii_only: bool
    changes: Mapping[str, str]

    def render(self, contents: Mapping[str, Any]) -> dict[str, str]:
        """Each file's name and source."""
        templates = Environment(
            loader=FunctionLoader(self._template),
            undefined=StrictUndefined,
            trim_blocks=True,
            keep_trailing_newline=True,
        )
        # Both languages read JSON's escapes, and users' text never stands anywhere but in a string.
        templates.filters |= {"text": lambda text: json.dumps(text, ensure_ascii=self.ascii_only), "listed": _listed}
        return {name: templates.get_template(template).render(contents) for template, name in self.files.items()}

    def _template(self, name: str) -> str:
        source = (files(__package__) / "templates" / self.folder / name).read_text(encoding="utf-8")
        for old, new in self.changes.items():
            source = source.replace(old, new)
        return source


def _listed(values: Iterable[object], indent: str) -> str:
    return textwrap.indent(textwrap.fill(", ".join(map(str, values)) + ",", 100, break_on_hyphens=False), indent)


_GODOT_FILES = {f"{part}.gd": f"bclone_{part}.gd" for part in ("clone", "logger", "player")}
_CSHARP_FILES = {f"{part}.cs": f"Bclone{part.title()}.cs" for part in ("clone", "logger", "player")}
LANGUAGES = {
    "csharp": Language("csharp", "//", _CSHARP_FILES, ascii_only=True, changes={}),
    "gdscript": Language("gdscript", "#", _GODOT_FILES, ascii_only=False, changes={}),
    "gdscript3": Language("gdscript", "#", _GODOT_FILES, ascii_only=False, changes=GODOT_3),
}
