"""Draw pictures in a helper process. Loading matplotlib and drawing would take a third of a short fit's time."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import IO, TYPE_CHECKING, Self, cast

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Drawing = Callable[[], "Figure | None"]


class Painter:
    """Whatever the helper cannot draw is drawn in this process, and so is everything if there is no helper."""

    def __init__(self, helped: bool = False) -> None:
        self._helper: subprocess.Popen[bytes] | None = None
        self._errands = ThreadPoolExecutor(1)
        if helped:
            command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
            with suppress(OSError):
                self._helper = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.dismiss_helper()

    def dismiss_helper(self) -> None:
        """If this process is killed instead, the helper ends when it finds its input closed."""
        helper, self._helper = self._helper, None
        if helper:
            with suppress(OSError), helper:
                helper.kill()
                self._errands.shutdown()

    def paint(self, drawing: Drawing) -> Callable[[], bytes | None]:
        """Gives the way to the PNG, or to None if there is nothing to show."""
        if not self._helper:
            return partial(_png, drawing)
        errand = self._errands.submit(_ask, self._helper, drawing)
        return lambda: _png(drawing) if errand.exception() else errand.result()


def _png(drawing: Drawing) -> bytes | None:
    from bclone.core.display.figures import png_of

    figure = drawing()
    return png_of(figure) if figure else None


def _ask(helper: "subprocess.Popen[bytes]", drawing: Drawing) -> bytes | None:
    _send(drawing, cast(IO[bytes], helper.stdin))
    return cast(bytes | None, pickle.load(cast(IO[bytes], helper.stdout)))


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _serve() -> None:
    import gc

    gc.disable()  # It lives for three pictures.
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    from bclone.core.contract.registry import get_domain
    from bclone.core.display import figures  # noqa: F401

    # While the fit starts up on one core, the other loads matplotlib and the game.
    get_domain().load_level(None)
    while True:
        _send(_png(pickle.load(sys.stdin.buffer)), answers)


if __name__ == "__main__":
    _serve()
