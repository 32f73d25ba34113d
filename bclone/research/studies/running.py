"""Run a study, and keep each result as it comes, so that a killed study goes on where it stopped."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from bclone.core.threads import OnProgress
from bclone.research.processes.pools import Crash, open_pool
from bclone.research.studies.comparisons import MEASURES, paired_tests, summarise
from bclone.research.studies.planning import Planned, plan
from bclone.research.studies.results import Row, StudyResult
from bclone.research.studies.study_file import StudyFile
from bclone.research.studies.trial import run_trial
from bclone.traces.errors import InputError
from bclone.traces.files import check_writable, patiently

JOURNAL = "trials.jsonl"
_HOW_TO_GO_ON = "The trials saved so far are kept. Mend that and run the study again, and it goes on from there."
_OUTPUTS = (
    "results.csv",
    "summary.csv",
    "tests.csv",
    "curves.csv",
    "summary.md",
    "study.json",
    "errors.png",
    "errors.pdf",
    "curves.png",
    "curves.pdf",
)


def run_study(
    path: str | Path,
    out: str | Path | None = None,
    *,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    on_progress: OnProgress | None = None,
) -> StudyResult:
    """Run a study file. The result does not depend on where it runs.

    Args:
        out: A folder for tables and figures. Trials that it already holds are not run again.
        seed: The first of the study's seeds.
        workers: Local processes; by default one a core. More than one needs a script's `__main__` guard.
        scheduler: The address of a Dask scheduler, in place of local processes.
    """
    file = StudyFile.read(Path(path))
    return run_planned(
        file, plan(file, file.table(), seed), Path(out) if out else None, workers, scheduler, on_progress
    )


def run_planned(
    file: StudyFile,
    planned: list[Planned],
    out: Path | None,
    workers: int | None,
    scheduler: str | None,
    on_progress: OnProgress | None,
) -> StudyResult:
    with open_pool(workers, scheduler) as pool, _journal(out) as (results, keep):
        # A failed trial runs again: its cause may have been the machine.
        pending = list({each.key: each for each in planned if "error" not in results.get(each.key, {})}.values())
        resumed = sum("error" in results.get(each.key, {}) for each in planned)
        for done, (index, result) in enumerate(pool.run(run_trial, [each.trial for each in pending]), 1):
            keep(pending[index].key, {"failure": result.why} if isinstance(result, Crash) else result)
            if on_progress:
                on_progress(f"trial {done} of {len(pending)}", done / len(pending))
        trials = [each.labels | results[each.key] for each in planned]
        shown = [*planned[0].labels, *(name for name in MEASURES if any(name in trial for trial in trials))]
        rows = [{name: trial.get(name) for name in (*shown, "failed_candidates", "failure")} for trial in trials]
        found = StudyResult(rows, summarise(rows), paired_tests(rows), trials, resumed)
        if out:
            from bclone.research.studies.outputs import write_outputs

            try:
                _set_aside_other_outputs(out, file, sorted({each.trial.seed for each in planned}))
                write_outputs(found, file, out)
            except InputError as error:
                raise InputError(f"{error.problem} {_HOW_TO_GO_ON}", error.file) from None
    return found


def _set_aside_other_outputs(out: Path, file: StudyFile, seeds: list[int]) -> None:
    """The tables of another study, or of other seeds, move into a folder of their own."""
    try:
        earlier = json.loads((out / "study.json").read_bytes())
        if (earlier["study"], earlier["seeds"]) == (file.text, seeds):
            return
    except (OSError, ValueError, LookupError, TypeError):
        return
    aside = next(each for number in count(1) if not (each := out / f"earlier-{number}").exists())
    try:
        aside.mkdir()
        # The record goes last, so that a second try moves the rest.
        for name in sorted(_OUTPUTS, key=lambda name: name == "study.json"):
            if (out / name).is_file():
                patiently((out / name).rename, aside / name)
    except OSError as error:
        raise InputError(f"cannot set the earlier study's tables aside: {error.strerror}.", out) from None


@contextmanager
def _journal(out: Path | None) -> Iterator[tuple[dict[str, Row], Callable[[str, Row], None]]]:
    """The results so far by key, and the way to add one."""
    results: dict[str, Row] = {}
    if out is None:
        yield results, results.__setitem__
        return
    path = out / JOURNAL
    check_writable(path)
    if not path.exists() and (taken := [name for name in _OUTPUTS if (out / name).exists()]):
        raise InputError(f"this folder holds a {taken[0]} that no study wrote. Choose another.", out)
    with ExitStack() as held:
        with _saving(path):
            out.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(out / ".lock", blocking=False))
            path.touch()
        for line in path.read_text(encoding="utf-8", errors="replace").split("\n"):
            with suppress(ValueError, TypeError):  # A kill or a full disk can cut a line short.
                results.update(json.loads(line))

        def keep(key: str, result: Row) -> None:
            text = json.dumps({key: result})
            # Closed each time, because a stream that failed to write fails again when it is closed.
            with _saving(path), path.open("a", encoding="utf-8") as stream:
                stream.write(f"\n{text}")
            results.update(json.loads(text))

        yield results, keep


@contextmanager
def _saving(journal: Path) -> Iterator[None]:
    try:
        yield
    except Timeout:
        raise InputError("another study is writing to this folder.", journal.parent) from None
    except OSError as error:
        raise InputError(f"cannot write the file: {error.strerror}. {_HOW_TO_GO_ON}", journal) from None
