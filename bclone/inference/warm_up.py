"""Compile the default game's fit in a helper process. numba compiles on one core, and the disk cache is shared."""

import gc
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

_LOWEST_PRIORITY = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)


@contextmanager
def warming_up() -> Iterator[None]:
    """The helper takes only idle time. It ends with this block, or with this process if that is killed."""
    command, nowhere = [sys.executable, "-P", "-m", __name__, str(os.getpid())], subprocess.DEVNULL
    with subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere) as helper:
        try:
            with suppress(psutil.Error):
                psutil.Process(helper.pid).nice(_LOWEST_PRIORITY)
            yield
        finally:
            helper.kill()


def compile_a_fit() -> None:
    """In an order that leaves routes and the search to a fit that runs meanwhile, since it compiles them first."""
    from bclone.core.clones.resolving import find_clone
    from bclone.core.contract.registry import get_domain
    from bclone.core.play.checking import check
    from bclone.core.play.evaluation import yardstick_score
    from bclone.core.play.simulation import simulate
    from bclone.inference.fit import fit
    from bclone.inference.planning.settings import Settings
    from bclone.traces.trace import Trace

    game = get_domain()
    model, (rival, *_) = next(name for name, agent in game.agents.items() if agent.random), game.rival_agents
    at_rest = {column: (0, 0) for signal in game.signals.values() for column in signal}
    game.measure_run(Trace((0, 1), at_rest, meta={"level": game.levels[0]}))
    runs = simulate(agent=rival, runs=3, workers=1)
    check(rival, runs, workers=1)
    yardstick_score(find_clone(rival), runs, 0)
    simulate(agent=rival, engine=game.engines[0], workers=1)
    fit(runs, agent=rival, workers=1)
    simulate(agent=model, engine=game.engines[0], workers=1)
    fit(runs, agent=model, settings=Settings(budget=20, certainty=False), workers=1)


def _end_with(parent: psutil.Process) -> None:
    """It must not wait on a pipe: on Windows, numpy cannot be imported while a thread reads standard input."""
    with suppress(psutil.Error):
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with, args=[psutil.Process(int(sys.argv[1]))], daemon=True).start()
    gc.set_threshold(200_000)
    compile_a_fit()
