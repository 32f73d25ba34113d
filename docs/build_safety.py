"""Write the studio's copy of the safety guide, because an installed bclone has no docs folder."""

from pathlib import Path

from markdown_it import MarkdownIt

SOURCE = Path(__file__).with_name("safety.md")
TARGET = Path(__file__).parents[1] / "bclone/studio/static/safety.html"


def build() -> str:
    """The guide as a fragment of HTML."""
    guide = MarkdownIt().render(SOURCE.read_text(encoding="utf-8"))
    return f"<!-- Written by docs/build_safety.py from docs/safety.md. -->\n{guide}"


if __name__ == "__main__":
    TARGET.write_text(build(), encoding="utf-8", newline="\n")
