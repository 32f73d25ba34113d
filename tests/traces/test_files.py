import io
import random
import subprocess
import sys

import numpy as np
import pytest

from bclone.traces.errors import InputError
from bclone.traces.files import decode
from bclone.traces.reader import read
from bclone.traces.syntax import parse_either

ROWS = "".join(f"{n / 50:.2f},{n * 37 % 1000 / 999:.4f}\n" for n in range(200))
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("word", ["plain", "é", "Zoë", "Müller", "Größe", "°", "µs", "€ 5", "Søren", "ÄÖÜäöüß"])
def test_a_few_letters_are_read_rightly_in_a_tiny_file_and_among_numbers(word, encoding):
    for text in (f'name = "{word}"\n', f"t,{word}\n{ROWS}"):
        assert decode(text.encode(encoding), None) == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('a = 1\nname\xa0= "x"\n', "line 2: column 5 holds a no-break space"),
        ("name = \u201cx\u201d\n", "left double quotation mark"),
        ('{"a":\xa01}', "no-break space"),
        ('grid = """\n#S.G', "cut off"),
        ("a = 1\na = 2\n", "not valid TOML"),
        ('{"a": 1,}', "not valid JSON"),
    ],
)
def test_spoilt_toml_and_json_name_their_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_either(text)


def test_json_that_is_cut_anywhere_is_called_cut_off():
    whole = '{\n "name": "a b",\n "good": true,\n "draws": [-1.5e-3, null]\n}'
    for length in range(1, len(whole)):
        with pytest.raises(InputError, match="cut off"):
            parse_either(whole[:length])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_umlaut_may_be_in_the_last_line_of_a_long_log(encoding):
    assert decode(f"{ROWS * 500}# Müller\n".encode(encoding), None).endswith("# Müller\n")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
def test_every_line_ending_becomes_a_newline(ending):
    assert decode(ROWS.replace("\n", ending).encode(), None) == ROWS


def test_binary_files_are_refused(tmp_path):
    array = io.BytesIO()
    np.save(array, np.arange(500, dtype=np.int16) % 100)
    for data in (random.Random(0).randbytes(3000), bytes(999), array.getvalue(), array.getvalue()[128:]):
        (tmp_path / "log.csv").write_bytes(data)
        with pytest.raises(InputError, match=r"binary file|no rows of numbers"):
            read(tmp_path / "log.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", ["", " \r\n"])
def test_empty_files_are_refused(text, encoding):
    with pytest.raises(InputError, match="is empty"):
        decode(text.encode(encoding), None)


def test_help_does_not_load_the_detector():
    command = [sys.executable, "-X", "importtime", "-m", "bclone", "fit", "--help"]
    assert "chardet" not in subprocess.run(command, capture_output=True, text=True, check=True).stderr
