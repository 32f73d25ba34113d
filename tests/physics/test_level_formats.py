import base64
import gzip
import json
import zlib
from dataclasses import replace

import numpy as np
import pytest
import zstandard
from PIL import Image

import bclone
from bclone.experiments.ramp_levels import RAMP_LEVELS
from bclone.physics.balance.level import Physics
from bclone.physics.balance.level_files import parse_level
from bclone.physics.balance.recordings import BALL, TILT, carrying, level_of
from bclone.physics.balance.twin import TwinWorld

WALL, FLIPPED_WALL, HOLE = 1, 0x8000_0001, 2
TILES = np.array([[WALL, FLIPPED_WALL, WALL], [0, 0, 0], [WALL, HOLE, WALL]], "<u4")
ROWS = ("###", "S.G", "#O#")
TILESET = '<tileset firstgid="1"><tile id="0" class="Wall"/><tile id="1" type="hole"/></tileset>'
ENDS = '<objectgroup><object name="start" x="8" y="24"><point/></object>'
ENDS += '<object type="goal" x="32" y="16" width="16" height="16"/></objectgroup>'


def tmx(data, tileset=TILESET, more='width="3" height="3"', layer='name="main"'):
    body = f'{tileset}<group><layer {layer} width="3" height="3">{data}</layer></group>{ENDS}'
    return f'<map orientation="orthogonal" tilewidth="16" tileheight="16" {more}>{body}</map>'


def packed(content, compression):
    return f'<data encoding="base64" compression="{compression}">\n{base64.b64encode(content).decode()}\n</data>'


CSV = ",".join(map(str, TILES.ravel()))
PLAIN = f'<data encoding="csv">{CSV}</data>'


@pytest.mark.parametrize("suffix", [".toml", ".json", ".tmx", ".tmj"])
def test_a_level_survives_every_format(tmp_path, suffix):
    odd = {"name": 'a <"é"> & b', "time_limit": 7.3, "rim": True, "physics": Physics(cell=0.07, damping=1 / 3)}
    for number, level in enumerate(
        [
            bclone.load_level("maze-9"),
            replace(bclone.load_level("maze-7"), locked={(0, 1), (5, 2)}, **odd),
            *(replace(each, locked={(4, 1)}) for each in RAMP_LEVELS),
        ]
    ):
        back = bclone.load_level(bclone.export_level(level, tmp_path / f"{number}{suffix}"))
        assert (back, back.locked) == (level, level.locked)
    with pytest.raises(bclone.InputError, match="exists"):
        bclone.export_level("maze-1", tmp_path / f"0{suffix}")


def test_a_map_with_ramps_gets_its_own_picture_beside_an_older_one(tmp_path):
    bclone.export_level("maze-1", tmp_path / "flat.tmj")
    (tileset,) = json.loads(bclone.export_level(RAMP_LEVELS[0], tmp_path / "ramps.tmj").read_text())["tilesets"]
    assert Image.open(tmp_path / tileset["image"]).width == tileset["imagewidth"] == 14 * 32


def test_ramps_that_were_stored_open_and_replay(request):
    folder = request.config.rootpath / "tests/formats"
    level, (run,) = bclone.load_level(folder / "ramps-2/level.toml"), bclone.load(folder / "ramps-2/run.csv")
    assert (level_of(run), level.physics.ramp_lean, run.meta["outcome"]) == (level, 0.3, "won")
    world = TwinWorld(level)
    replayed = [world.step(tilt).position for tilt in (run.stack(TILT) @ [1, 1j]).tolist()[:-1]]
    assert replayed == pytest.approx((run.stack(BALL) @ [1, 1j])[1:].tolist(), abs=1e-9)


def test_only_a_trace_with_ramps_has_format_2(request, tmp_path):
    (run,) = bclone.load(request.config.rootpath / "tests/formats/ramps-2/run.csv")
    bclone.save([run, carrying(run, bclone.load_level("maze-1"))], tmp_path)
    assert [file.read_text()[:11] for file in sorted(tmp_path.iterdir())] == ["# format: 2", "# format: 1"]


def test_a_grid_of_0s_and_1s_is_not_taken_for_ramps():
    with pytest.raises(bclone.InputError, match="Replace both: use # wall"):
        parse_level("11111\n1S0G1\n11111", "bits")


def test_an_engine_gets_ramps_and_their_law(tmp_path):
    level = bclone.Level(("S88G",), physics=Physics(ramp_lean=0.5))
    metres = json.loads(bclone.export_level(level, tmp_path / "a.json").read_text())["metres"]
    assert metres["ramps"] == [{"x": 0, "y": 0, "width": 1, "depth": 0.5, "uphill_x": 0, "uphill_y": 1}]
    world, law = TwinWorld(level), metres["ramp_law"]
    world.restore(world.snapshot()._replace(position=0j))
    slipped = [world.step(0.2j).velocity for _ in range(5)][-1]
    assert slipped == pytest.approx(1j * law["slip_speed"] * (law["lean"] - 0.2) * np.expm1(-0.1 / law["slip_seconds"]))


def test_an_engine_gets_metres(tmp_path):
    metres = json.loads(bclone.export_level(bclone.Level(("####", "S..G")), tmp_path / "a.json").read_text())["metres"]
    assert (metres["start"], metres["walls"]) == (
        {"x": -0.75, "y": -0.25},
        [{"x": 0, "y": 0.25, "width": 2, "depth": 0.5}],
    )


@pytest.mark.parametrize(
    "data",
    [
        PLAIN,
        packed(TILES.tobytes(), ""),
        packed(zlib.compress(TILES.tobytes()), "zlib"),
        packed(gzip.compress(TILES.tobytes(), mtime=0), "gzip"),
        packed(zstandard.compress(TILES.tobytes()), "zstd"),
        "<data>" + "".join(f'<tile gid="{tile}"/>' if tile else "<tile/>" for tile in TILES.ravel()) + "</data>",
    ],
    ids=["csv", "base64", "zlib", "gzip", "zstd", "xml"],
)
def test_every_layer_encoding(data):
    assert parse_level(tmx(data), "map").rows == ROWS


def test_infinite_maps_outside_tilesets_and_layer_names(tmp_path):
    chunk = f'<data encoding="csv"><chunk x="0" y="0" width="3" height="3">{CSV}</chunk></data>'
    assert parse_level(tmx(chunk, more='infinite="1" width="30" height="20"'), "map").rows == ROWS
    (tmp_path / "tiles.tsx").write_text(TILESET)
    outside = tmx(PLAIN, '<tileset firstgid="1" source="tiles.tsx"/>', layer='name="Player collision"')
    assert parse_level(outside, "map", tmp_path).rows == ROWS
    with pytest.warns(bclone.InputWarning, match="tiles.tsx"):
        assert parse_level(outside, "map").rows == ("###", "S.G", "###")


def test_later_layers_cover_earlier_objects():
    floor = '<objectgroup name="floor"><object x="0" y="0" width="48" height="48"/></objectgroup>'
    assert parse_level(tmx(PLAIN, TILESET + floor), "map").rows == ROWS


def test_a_micromouse_maze():
    level = parse_level("o---o---o\n| G     |\no---o   o\n| S     |\no---o---o\n", "mouse")
    assert level.rows == ("#######", "#GG...#", "#GG...#", "####..#", "#.....#", "#S....#", "#######")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE m [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><map>&b;</map>', "entities"),
        (tmx(PLAIN)[:-9], "not valid XML"),
        (tmx(PLAIN, more='width="90000" height="90000"'), "limit is 1024"),
        (tmx(packed(zlib.compress(bytes(50_000_000)), "zlib")), "does not hold 3 by 3"),
        (tmx(packed(b"junk", "zstd")), "damaged"),
        (tmx(PLAIN.replace(",0,", ",x,")), "damaged"),
        (tmx(PLAIN).replace("orthogonal", "isometric"), "isometric"),
        (tmx(PLAIN).replace('name="start"', ""), "no start"),
        ('{"layers": 5, "orientation": "orthogonal"}', "'tilewidth' is missing"),
        (tmx(PLAIN).replace('x="8"', 'x="80"'), "no start.*beyond the edge.*'start'"),
        ('{"params": {}}', "not a level"),
        ('{"a":' * 100_000, "not valid JSON"),
        ("o---o\n| S x\no---o", "line 2"),
        ("o---o---o\n| S   G |\n", "cut off"),
        ('grid = "SG"\nlocked = "x"', "locked must"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_names_its_fault(text, cause):
    with pytest.raises(bclone.InputError, match=cause):
        parse_level(text, "bad")
