"""Messages as a page shows them. Its reader has no command line, and does not deal with the studio's folders."""

import re

_END_OF_A_CLAUSE = re.compile(r"(?<=[.?]) (?=[A-Z-])|(?<=;) ")
_FOR_A_COMMAND_LINE = re.compile(r"(^|[ (])--[a-z]|['`]bclone |: bclone |pip install|\bbclone\.\w")
_FOLDERS = re.compile(r"""(?<![^\s'"(])(?:[A-Za-z]:|\\)?[\\/](?:[^\s\\/:'"][^\\/:\n]*[\\/])+(?=[^\s\\/])""")


def for_a_page(message: str) -> str:
    """Drop each clause that names an option, a command or code, and the folders of each path. Nothing may be left."""
    kept = ""
    for clause in _END_OF_A_CLAUSE.split(message):
        if not _FOR_A_COMMAND_LINE.search(clause):
            kept += f" {_FOLDERS.sub('', clause)}"
        elif kept.endswith(";") and not clause.endswith(";"):
            kept = f"{kept[:-1]}."
    return kept.strip()
