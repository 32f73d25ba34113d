import subprocess
import sys

import pytest

import bclone
from bclone.controllers.navigator.detectors import adwin, page_hinkley
from bclone.physics.balance.formats.tiled_layers import decode
from bclone.studio.tablet import certificate

ZSTD_LAYER = {"width": 1, "height": 1, "data": "", "compression": "zstd"}


@pytest.mark.parametrize(
    ("module", "extra", "use"),
    [
        ("zstandard", "zstd", lambda folder: decode(ZSTD_LAYER, ZSTD_LAYER)),
        ("river.drift", "river", lambda folder: adwin(1)),
        ("river.drift", "river", lambda folder: page_hinkley(1)),
        ("cryptography", "tablet", lambda folder: certificate(folder, "192.168.1.20")),
    ],
)
def test_what_needs_an_extra_says_how_to_get_it(module, extra, use, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(bclone.InputError, match=rf'pip install "\.\[{extra}\]"'):
        use(tmp_path)


@pytest.mark.slow
def test_the_games_and_the_studio_load_without_extras():
    program = """
import sys
sys.modules.update(dict.fromkeys(["zstandard", "river", "cryptography", "ezc3d"]))
import bclone, bclone.studio.launch
bclone.load_level("maze-1")
bclone.simulate(agent="adaptive", domain="navigator")
"""
    subprocess.run([sys.executable, "-P", "-c", program], check=True)
