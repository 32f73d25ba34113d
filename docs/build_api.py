"""Writes api.md, an index of the public names, from their docstrings. A test fails when the page is out of date."""

import inspect
import re
from pathlib import Path

import bclone

PAGE = Path(__file__).with_name("api.md")

HEAD = """# API index

`help(bclone.NAME)` gives each name's defaults, attributes and methods, and [Python](python.md) sorts the names by job.
`python docs/build_api.py` writes this page from the docstrings.
"""


def page() -> str:
    members = {name: getattr(bclone, name) for name in sorted(bclone.__all__, key=str.lower)}
    names = [f"- `{name}{_call(member)}`: {_first_sentence(member)}" for name, member in members.items()]
    parts = [_part(base) for base in reversed(bclone.Domain.__bases__)]
    return "\n".join([HEAD, *names, "", "## The parts of a Domain", *parts]) + "\n"


def _call(member: object) -> str:
    """Nothing for a class, because most are results that the user never makes."""
    if inspect.isclass(member):
        return ""
    arguments = inspect.signature(member).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty, default=each.empty) for each in arguments]))


def _first_sentence(member: object) -> str:
    paragraph = " ".join(inspect.cleandoc(member.__doc__ or "").partition("\n\n")[0].split())
    return re.split(r"(?<=\.) (?=[A-Z`])", paragraph)[0]


def _part(base: type) -> str:
    """In full, because `help` shows the methods of a base class but not the docstring that describes its attributes."""
    text = re.sub(r"\n {8,}", " ", inspect.cleandoc(base.__doc__ or "")).replace("Attributes:\n", "")
    text = re.sub(r"^    ([\w, ]+):", r"- `\1`:", text, flags=re.M)
    methods = [f"`{name}`" for name, each in vars(base).items() if inspect.isfunction(each) and name[0] != "_"]
    return f"\n**{base.__name__}** ({', '.join(methods)}). {text}"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
