"""A file on the desktop that starts the studio."""

import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_desktop_path

from bclone.traces.files import write_whole


def install_shortcut(options: Sequence[str]) -> Path:
    name, content = shortcut_for(sys.platform, [sys.executable, "-P", "-m", "bclone", "studio", *options])
    file = user_desktop_path() / name
    write_whole(file, content)
    file.chmod(0o755)
    return file


def shortcut_for(platform: str, command: Sequence[str]) -> tuple[str, str]:
    """The file's name and content. Each system has its own way to keep a path from being read as a command."""
    if platform == "win32":
        # A backslash before the closing quote would escape it. The code page makes cmd read the rest as UTF-8.
        words = ['"' + re.sub(r"(\\+)$", r"\1\1", word).replace("%", "%%") + '"' for word in command]
        lines = ["@echo off", "chcp 65001 >nul", "title bclone studio", " ".join(words), "if errorlevel 1 pause", ""]
        return "bclone studio.cmd", "\r\n".join(lines)
    if platform == "darwin":
        return "bclone studio.command", f"#!/bin/sh\nexec {shlex.join(command)}\n"
    quoted = " ".join('"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in command)
    line = quoted.replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n")
    icon = Path(__file__).with_name("static") / "icon.svg"
    return "bclone-studio.desktop", f"[Desktop Entry]\nType=Application\nName=bclone studio\nIcon={icon}\nExec={line}\n"
