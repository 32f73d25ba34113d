"""Writes api.md from the docstrings of the public names. A test fails when the page is out of date."""

import inspect
import re
from pathlib import Path

import bclone

PAGE = Path(__file__).with_name("api.md")


def page() -> str:
    parts = [
        "# API reference",
        "Built from the docstrings by `python docs/build_api.py`. [Python](python.md) gives an overview.",
    ]
    for name in sorted(bclone.__all__, key=str.lower):
        member = getattr(bclone, name)
        parts += [f"## `{name}`", *_describe(name, member)]
        for part in _parts(member):
            parts += [] if part is member else [f"### {part.__name__}", _markdown(inspect.cleandoc(part.__doc__ or ""))]
            for method_name, method in vars(part).items():
                if inspect.isfunction(method) and method.__doc__ and not method_name.startswith("_"):
                    parts += _describe(f"{name}.{method_name}", method)
    return "\n\n".join(filter(None, parts)) + "\n"


def _parts(member: object) -> list[type]:
    """A class, and the private bases that it is put together from."""
    if not inspect.isclass(member):
        return []
    bases = member.__mro__[1:] if member is bclone.Domain else ()
    return [
        member,
        *sorted((each for each in bases if each.__module__.startswith("bclone.") and each.__doc__), key=str),
    ]


def _describe(name: str, member: object) -> list[str]:
    return [_call(name, member), _markdown(inspect.cleandoc(member.__doc__ or ""))]


def _call(name: str, member: object) -> str:
    """Without annotations, whose text differs between versions of Python."""
    if inspect.isclass(member) and "__init__" not in vars(member):
        return ""
    signature = inspect.signature(member)
    plain = [each.replace(annotation=each.empty) for each in signature.parameters.values() if each.name != "self"]
    arguments = str(inspect.Signature(plain)).replace("PosixPath", "Path").replace("WindowsPath", "Path")
    return f"```python\n{name}{arguments}\n```"


def _markdown(text: str) -> str:
    """The sections Args and Attributes become lists."""
    text = re.sub(r"\n {8,}", " ", text)
    return re.sub(r"^(?:Args|Attributes):\n", "", re.sub(r"^    ([\w, ]+):", r"- `\1`:", text, flags=re.M), flags=re.M)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
