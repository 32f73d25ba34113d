import os
import subprocess
import sys

import pytest
from filelock import FileLock

MODULE = """import types
import numpy as np
from bclone.physics.compiler.compiled import inlined, kernel

@inlined
def double(x):
    return 2 * x

@kernel
def total(numbers):
    return double(1) + double(2) + double(numbers[0])

def scaled(record):
    return FACTOR * record.a

def copy_for(model, factor):
    copy = types.FunctionType(scaled.__code__, globals() | {"FACTOR": factor})
    copy.__qualname__ = f"{model}.scaled"
    return kernel(copy)

def work():
    print(total(np.array([3], np.int32)), len(total.for_python.stats.cache_hits))
"""
FULL_DISK = """import builtins, errno, os
real_open = open
def open_on_a_full_disk(path, mode="r", *arguments, **options):
    if "w" in mode and {suffix!r} in str(path):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    return real_open(path, mode, *arguments, **options)
builtins.open = open_on_a_full_disk
"""


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


@pytest.fixture
def run(tmp_path, cache):
    """Runs code in a new process that has the module above, and gives the words printed and the lines of complaint."""
    (tmp_path / "sums.py").write_text(MODULE)

    def run(code="work()", before=""):
        command = [sys.executable, "-c", f"{before}\nfrom sums import *\n{code}"]
        settings = os.environ | {"BCLONE_CACHE": str(cache)}
        done = subprocess.run(command, cwd=tmp_path, env=settings, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.split(), done.stderr.splitlines()

    return run


def test_a_function_is_compiled_once_for_all_constants_and_widths(run):
    assert run("work(); print(len(double.for_compiled_code.signatures))") == (["12", "0", "1"], [])


@pytest.mark.slow
def test_a_fresh_copy_of_the_source_is_not_compiled_again_and_an_edit_is(run, tmp_path):
    assert run()[0] == ["12", "0"]
    (tmp_path / "sums.py").write_text(MODULE)
    assert run()[0] == ["12", "1"]
    (tmp_path / "sums.py").write_text(MODULE.replace("2 * x", "30 * x"))
    assert run()[0] == ["180", "0"]


@pytest.mark.slow
def test_copies_of_a_function_are_cached_apart(run, cache):
    call = "print(copy_for({!r}, {})(np.array([(3, 5)], [(name, int) for name in {!r}])[0]))\n".format
    calls = call("first", 1, "ab"), call("second", 10, "ba"), call("third", 100, "ab")
    assert [run(each)[0] for each in calls] == [["3"], ["50"], ["300"]]
    assert run("".join(calls))[0] == ["3", "50", "300"]
    assert len(list(cache.rglob("*.nbi"))) == len(list(cache.rglob("*.nbc"))) == 3


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.slow
def test_emptied_and_cut_files_are_rebuilt(run, cache, suffix):
    run()
    emptied, cut = cache.rglob(f"*.{suffix}")
    emptied.write_bytes(b"")
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size // 2])
    assert [run(), run()] == [(["12", "0"], []), (["12", "1"], [])]


@pytest.mark.parametrize("suffix", [".nbi", ".nbc"])
def test_a_full_disk_skips_the_cache_with_one_message(run, suffix):
    printed, (message,) = run(before=FULL_DISK.format(suffix=suffix))
    assert (printed, "BCLONE_CACHE" in message) == (["12", "0"], True)


@pytest.mark.slow
def test_a_failed_save_never_leaves_the_code_of_another_signature_in_its_place(run, cache):
    run("double(1)")
    next(cache.rglob("*.nbi")).unlink()
    run("double(0.25)", FULL_DISK.format(suffix=".nbc"))
    assert run("print(double(0.25))") == (["0.5"], [])


def test_a_folder_that_cannot_be_made_skips_the_cache_with_one_message(run, cache, tmp_path):
    cache.touch()
    printed, (message,) = run()
    assert (printed, str(cache) in message, list(tmp_path.rglob("*.nbi"))) == (["12", "0"], True, [])


def test_a_process_saves_only_in_its_turn(run, cache):
    run("double(1)")
    impatient = "import filelock, functools; filelock.FileLock = functools.partial(filelock.FileLock, timeout=0)"
    with FileLock(next(cache.rglob("*.nbi")).with_name("saving.lock")):
        assert run("print(double(0.25))", impatient)[0] == ["0.5"]
    assert len(list(cache.rglob("*.nbc"))) == 1
