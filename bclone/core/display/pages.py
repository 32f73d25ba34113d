"""From a template and figures to one HTML file that needs nothing else."""

import base64
import io
import threading
from functools import cache
from importlib.metadata import version
from typing import Any, NamedTuple

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

#: Matplotlib shares its fonts between figures, so threads must take turns.
DRAWING = threading.Lock()


class Subject(NamedTuple):
    code: str | None
    simulated: bool


def render(package: str, template: str, **values: Any) -> str:
    """Fill a template from the `templates` folder of a package. It may extend the common `page.html`."""
    return _environment(package).get_template(f"{template}.html").render(version=version("bclone"), **values)


def picture(figure: Figure) -> str:
    """For an image's `src`."""
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return svg_source(svg.getvalue())


def svg_source(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()


def number(value: object) -> str:
    """About as many digits as a fit or a board can back."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, int | float):
        return "–" if value is None else str(value)
    decimals = 0 if abs(value) >= 10 else 1 if abs(value) >= 1 else 2 if abs(value) >= 0.1 else 3
    return f"{round(value, decimals) + 0.0:,.{decimals * bool(value)}f}".replace("-", "−")


@cache
def _environment(package: str) -> Environment:
    loader = ChoiceLoader([PackageLoader(package), PackageLoader(__package__)])
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {"number": number, "percent": lambda share: f"{share:.0%}"}
    return environment
