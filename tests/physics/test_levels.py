import hashlib

import pytest

from bclone import InputError
from bclone.physics.balance.level import Level, Physics
from bclone.physics.balance.level_files import MAZES, format_level, load_level, parse_level


@pytest.mark.parametrize("name", MAZES)
def test_a_level_survives_its_file(name):
    assert parse_level(format_level(load_level(name)), "other") == load_level(name)


def test_odd_names_and_physics_survive_too():
    level = Level(("SG",), 'a "b" \\ é', 7.5, rim=True, physics=Physics(cell=0.1, damping=0))
    assert parse_level(format_level(level), "other") == level


def test_released_levels_never_change():
    """Recordings name them, so a changed level must get a new name."""
    text = "".join(format_level(load_level(name).settled()) for name in MAZES)
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == "496987815be4"


def test_a_bare_grid_is_a_level_two_metres_long():
    level = parse_level("####\n#SG#\n####\n", "bare")
    assert (level.cell, level.start, level.centre(level.start)) == (0.5, (1, 1), -0.25 + 0j)


def test_a_moving_ai_map_gets_ends_in_its_largest_region():
    level = parse_level("type octile\nheight 2\nwidth 4\nmap\n.@.G\n@T.S\n", "map")
    assert level.rows == (".#S.", "##.G")
    assert level.rim


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("S#G", "no way"),
        ("SO\nOG", "no way"),
        ("S..", "no goal"),
        ("SSG", "one start"),
        ("S.G\n..", "row 1 has 2"),
        ("S?G", "column 1"),
        ("S" + "." * 1024 + "G", "limit"),
        ('format = 3\ngrid = "SG"', "newer"),
        ('grid = "SG"\n[physics]\ndampin = 1', "Did you mean 'damping'"),
        ('grid = "SG"\n[physics]\nrestitution = nan', "restitution must be"),
        ('grid = "SG', "closing quote"),
        ("type octile\nheight 3\nwidth 2\nmap\n..\n", "promises 3 rows"),
    ],
)
def test_a_bad_level_names_its_fault(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_level(text, "bad")
