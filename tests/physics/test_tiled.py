import json
import re
import warnings

import pytest

import bclone
from bclone.physics.balance.level_files import parse_level

TILES = '<tile id="0" type="wall"/><tile id="1" type="hole"/>'
ENDS = '<objectgroup name="Marks"><object type="start" x="16" y="16"><point/></object>'
ENDS += '<object type="goal" x="208" y="144"><point/></object></objectgroup>'
BOX = 'x="64" y="32" width="96" height="64"'
BLOCK = "S...... ..###.. ..###.. ....... ......G"
PIT = "S...... ....... ...O... ....... ......G"


def tmx(layers, tileset="", tiles=TILES, size=32):
    tileset = f'<tileset firstgid="1" tilewidth="{size}" tileheight="{size}" {tileset}>{tiles}</tileset>'
    shape = 'width="7" height="5" tilewidth="32" tileheight="32"'
    return f'<map orientation="orthogonal" {shape}>{tileset}{ENDS}{layers}</map>'


def objects(attributes, inside="", name="Objects", layer=""):
    return f'<objectgroup name="{name}" {layer}><object id="3" {attributes}>{inside}</object></objectgroup>'


def one_tile(number, column, row, layer='name="main"'):
    data = ",".join(str(number * (place == 7 * row + column)) for place in range(35))
    return f'<layer {layer} width="7" height="5"><data encoding="csv">{data}</data></layer>'


def tmj(*layers, **more):
    ends = [{"type": "start", "x": 16, "y": 16, "point": True}, {"class": "goal", "x": 208, "y": 144, "point": True}]
    shape = {"orientation": "orthogonal", "width": 7, "height": 5, "tilewidth": 32, "tileheight": 32, "tilesets": []}
    return json.dumps(shape | {"layers": [{"type": "objectgroup", "objects": ends}, *layers]} | more)


def read(text, folder=None):
    """The rows, and all that the import said."""
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        rows = parse_level(text, "cave", folder).rows
    assert all(each.category is bclone.InputWarning for each in said)
    return " ".join(rows), "\n".join(str(each.message) for each in said)


@pytest.mark.parametrize(
    "layers",
    [
        objects(f'type="wall" {BOX}'),
        objects(f'class="wall" {BOX}'),
        objects(f'type="hole" {BOX}', '<properties><property name="kind" value="wall"/></properties>'),
        objects(f'name="exit door" {BOX}', name="Walls"),
        objects(f'name="north wall" {BOX}', name="Floor"),
        objects(BOX, name="Colliders"),
        objects(BOX, name="Collision", layer='visible="0"'),
        objects(BOX, layer='class="wall"'),
        f'<group name="Walls">{objects(BOX)}</group>',
        '<group offsetx="40" offsety="12">'
        + objects('type="wall" width="96" height="64"', layer='offsetx="24" offsety="20"')
        + "</group>",
        objects('type="wall" x="160" y="32" width="64" height="96" rotation="90"'),
        objects('type="wall" x="160" y="96" width="96" height="64" rotation="-180"'),
        objects('name="exit sign" gid="1" x="64" y="96" width="96" height="64"'),
        objects('gid="1" x="64" y="32" width="64" height="96" rotation="90"'),
    ],
    ids=range(14),
)
def test_one_wall_drawn_in_many_ways(layers):
    assert read(tmx(layers)) == (BLOCK, "")


def test_a_plain_name_beats_its_layer():
    assert read(tmx(objects('name="Hole 2" x="96" y="64" width="32" height="32"', name="Collision"))) == (PIT, "")


@pytest.mark.parametrize(
    ("alignment", "x", "y"),
    [
        *[(None, 96, 96), ("unspecified", 96, 96), ("topleft", 96, 64), ("top", 112, 64), ("topright", 128, 64)],
        *[("left", 96, 80), ("center", 112, 80), ("right", 128, 80)],
        *[("bottomleft", 96, 96), ("bottom", 112, 96), ("bottomright", 128, 96)],
    ],
)
def test_a_tile_object_hangs_where_its_tileset_says(alignment, x, y):
    for tile in ('gid="2" width="32" height="32"', 'gid="2"', f'gid="{0xC000_0002}"'):
        layers = objects(f'{tile} x="{x}" y="{y}"')
        assert read(tmx(layers, f'objectalignment="{alignment}"' if alignment else "")) == (PIT, "")


def test_offsets_move_tiles():
    offset = f'<tileoffset x="32" y="-32"/>{TILES}'
    assert read(tmx(objects('gid="2" x="64" y="128"'), tiles=offset)) == (PIT, "")
    assert read(tmx(one_tile(2, 2, 3), tiles=offset)) == (PIT, "")
    assert read(tmx(one_tile(2, 1, 3, 'offsetx="64" offsety="-32"'))) == (PIT, "")


def test_a_large_tile_covers_what_it_shows():
    wide = '<tile id="0" type="wall"><image width="96" height="64"/></tile>'
    tall = '<tile id="0" type="wall"><image width="64" height="96"/></tile>'
    assert read(tmx(one_tile(1, 2, 2), tiles=wide)) == (BLOCK, "")
    assert read(tmx(one_tile(0xA000_0001, 2, 2), tiles=tall)) == (BLOCK, "")
    assert read(tmx(one_tile(2, 3, 2), 'tilerendersize="grid"', size=128)) == (PIT, "")


@pytest.mark.parametrize(
    ("shape", "layer", "cell", "said"),
    [
        ('<object width="32" height="32"/>', "Ground", "#", ""),
        ('<object><polygon points="0,0 32,0 32,32 0,16"/></object>', "main", "#", ""),
        ('<object width="32" height="32"/>', "Pits", "O", ""),
        ('<object type="hole" x="8" y="8" width="16" height="16"><ellipse/></object>', "Ground", "O", ""),
        ('<object width="32" height="4"/>', "Ground", ".", "less than half.*'Ground'"),
    ],
)
def test_collision_shapes_of_a_tile(shape, layer, cell, said):
    tiles = f'<tile id="0"><objectgroup>{shape}</objectgroup></tile>'
    rows, warned = read(tmx(one_tile(1, 3, 2, f'name="{layer}"'), tiles=tiles))
    assert rows == PIT.replace("O", cell)
    assert re.search(said, warned) if said else not warned


@pytest.mark.parametrize(
    ("attributes", "inside", "rows"),
    [
        ('x="64" y="32"', '<polygon points="0,0 96,0 96,64 0,64"/>', BLOCK),
        ('x="64" y="32"', '<polygon points="0,0 0,100 100,0"/>', "S...... ..###.. ..##... ..#.... ......G"),
        ('x="48" y="48"', '<polyline points="0,0 96,0 96,64"/>', "S...... .####.. ....#.. ....#.. ......G"),
        ('x="64" width="128" height="128"', "<ellipse/>", "S..##.. ..####. ..####. ...##.. ......G"),
        ('x="64" y="32" width="136" height="2" rotation="45"', "", "S...... ..#.... ...#... ....#.. ......G"),
        ('x="98" y="66"', '<polygon points="0,0 4,0 0,4"/>', PIT.replace("O", "#")),
    ],
)
def test_other_shapes_become_cells(attributes, inside, rows):
    assert read(tmx(objects(f'type="wall" {attributes}', inside))) == (
        rows,
        "In the map 'cave', these were rounded to whole cells: the object 3 'wall' of the layer 'Objects'.",
    )


@pytest.mark.parametrize(
    ("layers", "said"),
    [
        (objects(f'{BOX} rotation="10"', name="background"), "decoration: the object 3 of the layer 'background'"),
        (objects('x="64" y="32"', '<polyline points="0,0 32,32"/>', name="Path"), "decoration.*'Path'"),
        (objects(BOX, "<text>Mind the gap</text>", name="Holes"), "decoration.*'Holes'"),
        ('<imagelayer name="sketch" offsetx="100"><image source="a.png"/></imagelayer>', "image layer 'sketch'"),
        (objects(f'type="Coin" {BOX}', name="Loot"), "no kind.*'Coin' of the layer 'Loot'"),
        (one_tile(9, 0, 1, 'name="Trees" offsetx="64"'), "no kind.*'Trees'"),
        (objects('type="wall" x="-64" y="0" width="32" height="32"'), "beyond the edge.*object 3"),
        (one_tile(1, 6, 0, 'name="main" offsetx="32"'), "beyond the edge.*'main'"),
        (objects('template="gone.tx" x="64" y="32"', name="Walls"), "'gone.tx'.*\n.*size: the object 3"),
        ('<properties><property name="timelimit" value="9"/></properties>', "no setting.*'timelimit'"),
    ],
    ids=range(10),
)
def test_what_is_left_out_is_named_and_changes_nothing(layers, said):
    rows, warned = read(tmx(objects(f'type="wall" {BOX}') + layers))
    assert rows == BLOCK
    assert re.search(said, warned)


def test_a_hidden_sketch_counts_and_is_named():
    layers = f"""<group visible="0">{objects(f'type="wall" {BOX}', name="Old")}</group>"""
    rows, warned = read(tmx(layers))
    assert rows == BLOCK
    assert re.search("hidden in Tiled.*'Old'", warned)


@pytest.fixture
def templates(tmp_path):
    (tmp_path / "parts").mkdir()
    pit = {"type": "template", "tileset": {"firstgid": 1, "source": "pits.tsj"}, "object": {"gid": 1}}
    files = {
        "wall.tx": '<template><object type="wall" width="96" height="64"/></template>',
        "wall.tj": json.dumps({"object": {"class": "wall", "width": 96, "height": 64}}),
        "round.tx": '<template><object type="wall" width="96" height="64"><ellipse/></object></template>',
        "parts/pit.tx": '<template><tileset firstgid="1" source="pits.tsj"/><object gid="1"/></template>',
        "parts/pit.tj": json.dumps(pit),
        "parts/pits.tsj": json.dumps({"objectalignment": "center", "tiles": [{"id": 0, "type": "hole"}]}),
        "cut.tx": "<template><object",
        "bare.tx": '<template><tileset firstgid="1"/></template>',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.mark.parametrize(
    ("instance", "rows"),
    [
        ({"template": "wall.tx", "x": 64, "y": 32}, BLOCK),
        ({"template": "wall.tj", "x": 64, "y": 32, "name": "exit door", "type": ""}, BLOCK),
        ({"template": "wall.tj", "x": 96, "y": 64, "type": "hole", "width": 32, "height": 32}, PIT),
        ({"template": "wall.tx", "x": 64, "y": 32, "class": "hole"}, BLOCK.replace("#", "O")),
        ({"template": "parts/pit.tx", "x": 112, "y": 80}, PIT),
        ({"template": "parts/pit.tj", "x": 112, "y": 80}, PIT),
        ({"template": "parts/pit.tx", "x": 96, "y": 96, "gid": 1}, PIT.replace("O", "#")),
    ],
)
@pytest.mark.parametrize("layer", ["Objects", "Walls"])
def test_templates(templates, instance, rows, layer):
    attributes = " ".join(f'{key}="{value}"' for key, value in instance.items())
    tilesets = [{"firstgid": 1, "tiles": [{"id": 0, "type": "wall"}]}]
    as_json = tmj({"type": "objectgroup", "name": layer, "objects": [instance]}, tilesets=tilesets)
    for text in (tmx(objects(attributes, name=layer)), as_json):
        assert read(text, templates) == (rows, "")


def test_an_instance_may_have_a_shape_of_its_own(templates):
    layers = objects('template="round.tx" x="64" y="32"', "<point/>")
    assert read(tmx(layers), templates) == ("S...... ..#.... ....... ....... ......G", "")


@pytest.mark.parametrize(("name", "cause"), [("cut.tx", "'cut.tx'.*not valid XML"), ("bare.tx", "holds no object")])
def test_a_damaged_template_is_named(templates, name, cause):
    with pytest.raises(bclone.InputError, match=cause):
        read(tmx(objects(f'template="{name}"')), templates)


def test_json_with_an_image_layer_and_the_tables_of_old_versions():
    tileset = {"firstgid": 1, "tiles": {"0": {"type": "wall"}}, "tileproperties": {"1": {"kind": "hole"}}}
    tiles = {"type": "tilelayer", "width": 7, "height": 5, "data": [2 * (place == 17) for place in range(35)]}
    image = {"type": "imagelayer", "name": "sketch", "offsetx": 100, "image": "a.png"}
    assert read(tmj(image, tiles, tilesets=[tileset], properties={"time_limit": 9})) == (
        PIT,
        "In the map 'cave', these were left out as decoration: the image layer 'sketch'.",
    )


@pytest.mark.parametrize(
    ("layers", "cause"),
    [
        (objects('type="wall" width="1e9" height="1e9"'), "too large"),
        (objects('type="wall"', '<polyline points="0,0 1e12,0"/>'), "too large"),
        (objects('type="wall" x="nan"'), "damaged"),
        (objects('type="wall" x="1e300"'), "damaged"),
        (objects('type="wall"', '<polygon points="0,0 5"/>'), "damaged"),
        (objects('type="wall"', "<polygon/>"), "damaged"),
        ('<properties><property name="time_limit" value="1,5"/></properties>', "time_limit must be a number"),
    ],
    ids=range(7),
)
def test_a_bad_map_is_refused(layers, cause):
    with pytest.raises(bclone.InputError, match=cause):
        read(tmx(layers))


def middle_of(layers, tiles=TILES):
    rows, said = read(tmx(layers, tiles=tiles))
    return rows.split()[2][3], said


def direction(value):
    return f'<properties><property name="direction" value="{value}"/></properties>'


CELL = 'x="96" y="64" width="32" height="32"'


@pytest.mark.parametrize(
    ("layers", "tiles"),
    [
        *[
            (one_tile(1, 3, 2, 'name="Ground"'), f'<tile id="0" type="{name}"/>')
            for name in ("ramp forward-left", "RampUpLeft", "ramp_northwest", "Left forward ground RAMP")
        ],
        (one_tile(1, 3, 2), f'<tile id="0" type="ramp">{direction("north-west")}</tile>'),
        (one_tile(0x8000_0009, 3, 2, 'name="Ramps forward left"'), TILES),
        (objects(f'type="ramp" name="forward left" {CELL}'), TILES),
        (objects(f'type="ramp" {CELL}', direction("forward-left")), TILES),
        (objects(f'name="ramp forward left" {CELL}', name="Ramps"), TILES),
        (objects('type="ramp" gid="1" x="96" y="96"', direction("forward-left")), '<tile id="0" type="ramp"/>'),
    ],
    ids=range(10),
)
def test_one_ramp_drawn_in_many_ways(layers, tiles):
    assert middle_of(layers, tiles) == ("7", "")


@pytest.mark.parametrize(
    ("flags", "left", "forward_left"),
    # Tiled's Z key turns a stamp clockwise, which sets 0xA, then 0xC, then 0x6.
    [(0x8, "6", "9"), (0x4, "4", "1"), (0xA, "8", "9"), (0xC, "6", "3"), (0x6, "2", "1"), (0x2, "8", "7")],
)
def test_a_flipped_or_turned_tile_rises_as_its_arrow_points(flags, left, forward_left):
    tiles = '<tile id="0" type="ramp left"/><tile id="1" type="ramp forward-left"/>'
    assert [middle_of(one_tile(flags << 28 | tile, 3, 2), tiles)[0] for tile in (1, 2)] == [left, forward_left]


def test_a_tile_object_turns_its_ramp():
    tile = '<tile id="0" type="ramp left"/>'
    assert middle_of(objects('gid="1" x="96" y="64" rotation="90"'), tile) == ("8", "")
    assert middle_of(objects(f'gid="{0x8000_0001}" x="96" y="64" rotation="90"'), tile) == ("2", "")


@pytest.mark.parametrize(
    "layers",
    [
        one_tile(1, 3, 2, 'name="Ground"'),
        one_tile(9, 3, 2, 'name="Floor and ramps"'),
        objects(f'type="ramp left right" {CELL}', name="Floor"),
        objects(f'name="ramp" {CELL}'),
    ],
    ids=range(4),
)
def test_a_ramp_without_a_direction_is_named(layers):
    cell, said = middle_of(layers, '<tile id="0" type="ramp"/>')
    assert (cell, "which way is uphill" in said) == (".", True)


def flags(**given):
    listed = "".join(f'<property name="{name}" type="bool" value="{str(on).lower()}"/>' for name, on in given.items())
    return f"<properties>{listed}</properties>"


@pytest.mark.parametrize(
    ("given", "layer", "symbol", "said"),
    [
        ({"Collidable": True}, "Ground", "#", ""),
        ({"ge_collide": True}, "main", "#", ""),
        ({"isWalkable": False}, "Ground", "#", ""),
        ({"collides": False}, "main", ".", ""),
        ({"collides": False}, "Walls", ".", "a flag says"),
        ({"noCollision": True}, "Walls", ".", "a flag says"),
        ({"isSensor": False}, "Ground", ".", ""),
        ({"solid": True}, "Holes", "O", ""),
        ({"solid": True, "killsPlayer": True, "exit": False}, "Walls", "O", ""),
        ({"isExit": True, "collides": True}, "Ground", "G", ""),
        ({"blocksLight": True, "enemySpawn": True}, "Ground", ".", "'blocksLight', 'enemySpawn'"),
    ],
)
def test_flags_say_what_a_tile_or_an_object_is(given, layer, symbol, said):
    tile, place = f'<tile id="0">{flags(**given)}</tile>', 'x="96" y="64" width="32" height="32"'
    listed = [{"name": name, "type": "bool", "value": on} for name, on in given.items()]
    box = {"x": 96, "y": 64, "width": 32, "height": 32, "properties": listed}
    for text in (
        tmx(one_tile(1, 3, 2, f'name="{layer}"'), tiles=tile),
        tmx(objects('gid="1" x="96" y="96"', name=layer), tiles=tile),
        tmx(objects(place, flags(**given), name=layer)),
        tmj({"type": "objectgroup", "name": layer, "objects": [box]}),
    ):
        rows, notes = read(text)
        assert rows == PIT.replace("O", symbol)
        assert said in notes if said else not notes


def test_flags_mark_a_start_and_a_layer_and_give_way_to_those_of_an_object():
    tiles = f'<tile id="0">{flags(startLocation=True)}</tile><tile id="1">{flags(solid=True)}</tile>'
    assert read(tmx(one_tile(1, 0, 0), tiles=tiles).replace('type="start"', 'type="floor"')) == (
        PIT.replace("O", "."),
        "",
    )
    assert read(tmx(objects('gid="2" x="96" y="96"', flags(collides=False)), tiles=tiles))[0] == PIT.replace("O", ".")
    assert read(tmx(objects(BOX).replace("<object id", flags(collides=True) + "<object id"))) == (BLOCK, "")
    nested = f'<properties><property name="body" type="class">{flags(solid=True)}</property></properties>'
    assert read(tmx(objects(BOX, nested))) == (BLOCK, "")


def test_a_capsule_has_round_ends_and_straight_sides():
    box = {"type": "hole", "x": 0, "y": 32, "width": 288, "height": 128}
    ends = {"type": "objectgroup", "objects": [{"type": "goal", "x": 48, "y": 16}]}
    rows, _ = read(tmj({"type": "objectgroup", "objects": [box | {"capsule": True}]}, ends, width=9))
    assert rows.split()[1:] == [".OOOOOOO.", "OOOOOOOOO", "OOOOOOOOO", ".OOOOOOO."]
    upright = objects('type="wall" x="64" y="0" width="128" height="160"', "<capsule/>")
    assert read(tmx(upright + objects('type="goal" x="48" y="16"')))[0].split()[:2] == ["SG.##..", "..####."]
