import io
import json
import warnings
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageDraw

import bclone
from bclone.physics.balance.level_files import level_files_in, level_from_bytes, parse_level

ROWS = ("#########", "#S..#.O.#", "#.#.#...#", "#.#...#.#", "#..O#.#G#", "#########")
USUAL = {"#": "black", ".": "white", "S": "lime", "G": "gold", "O": "red"}


def picture(colours=None, side=1, rows=ROWS):
    palette = {symbol: ImageColor.getcolor(colour, "RGBA") for symbol, colour in (USUAL | (colours or {})).items()}
    pixels = np.array([[palette[symbol] for symbol in row] for row in rows], np.uint8)
    return Image.fromarray(pixels.repeat(side, axis=0).repeat(side, axis=1))


def drawing(side=20):
    """With round marks and a grid's lines."""
    drawn = picture(dict.fromkeys("SGO", "white"), side)
    pen = ImageDraw.Draw(drawn)
    for y, row in enumerate(ROWS):
        for x, symbol in enumerate(row):
            pen.rectangle((x * side, y * side, (x + 1) * side, (y + 1) * side), outline="grey")
            if symbol in "SGO":
                pen.ellipse(((x + 0.1) * side, (y + 0.1) * side, (x + 0.9) * side, (y + 0.9) * side), USUAL[symbol])
    return drawn


def png(image):
    image.save(data := io.BytesIO(), "png")
    return data.getvalue()


def read(image, folder=None):
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        return level_from_bytes(png(image), "cave", folder).rows, " ".join(str(each.message) for each in said)


@pytest.mark.parametrize(
    ("image", "said"),
    [
        (picture(), ""),
        (picture(side=7).convert("RGB").quantize(), ""),
        (picture({".": "#00000000", "#": "#1c2230", "S": "#2e8b57", "O": "#c0392b"}, 3), ""),
        (picture({"G": "blue"}), "blue (#0000ff) as goal"),
        (picture({"G": "red", "O": "blue"}), "blue (#0000ff) as hole"),
        (picture({"#": "#7a4a21", ".": "#f0dcb0", "O": "black"}), "black (#000000) as hole"),
        (picture({"O": "grey"}), "grey or brown (#808080) as hole"),
        (picture(side=16).resize((500, 333), Image.Resampling.BICUBIC), "9 by 6 cells"),
        (drawing(), "9 by 6 cells"),
    ],
)
def test_a_picture_is_read_by_its_colours_and_says_what_was_not_obvious(image, said):
    rows, notes = read(image)
    assert rows == ROWS
    assert said in notes if said else not notes


@pytest.mark.parametrize(
    ("image", "question", "legend"),
    [
        (picture({"#": "white", ".": "black"}), "white .* as floor.* or white .* as wall", 'wall = "white"'),
        (picture({"O": "purple"}), r"purple \(#800080\)", 'hole = "#800080"'),
        (
            picture({"S": "#555", "G": "#aaa", "O": "#808080"}, 2).convert("L"),
            "does not show one start",
            'start = "#555"\ngoal = "#aaa"\nhole = ["grey"]',
        ),
    ],
)
def test_an_ambiguous_picture_asks_and_a_legend_answers(image, question, legend, tmp_path):
    with pytest.raises(bclone.InputError, match=question):
        read(image, tmp_path)
    (tmp_path / "colours.toml").write_text(legend, encoding="utf-8")
    assert read(image, tmp_path)[0] == ROWS


def test_what_is_no_grid_of_cells_is_refused():
    thin = picture(side=20)
    ImageDraw.Draw(thin).line((40, 20, 40, 40), "black", 2)
    either = picture({"G": "blue"}, rows=("#####", "#S.G#", "#.O.#", "#####"))
    for data, problem in (
        (png(thin), "no grid of cells fits"),
        (png(either), "red .* as hole, blue .* as goal, or red .* as goal"),
        (png(picture())[:60], "damaged"),
        (png(Image.new("1", (5000, 5000))), "limit is 4096"),
    ):
        with pytest.raises(bclone.InputError, match=problem):
            level_from_bytes(data, "cave")


@pytest.mark.parametrize("suffix", [".toml", ".json", ".tmx", ".tmj", ".png"])
def test_a_level_comes_back_stating_what_it_stated(suffix, tmp_path):
    text = 'grid = """\nS1234.\nO6789G"""\nlocked = """\nx.....\n......"""\n[physics]\ndamping = 2.0\ngravity = 5'
    level = parse_level(text, "cave")
    back = bclone.load_level(bclone.export_level(level, tmp_path / f"other{suffix}"))
    assert (back, back.locked, back.own_physics) == (level, level.locked, {"damping": 2.0, "gravity": 5.0})


def test_only_a_guessed_time_limit_grows_with_the_game():
    level = level_from_bytes(png(picture()), "cave")
    game = {"cell": 3 * level.cell}
    assert level.in_game(game).time_limit == level.in_game(game).in_game(game).time_limit == 3 * level.time_limit
    assert replace(level, time_limit=45).in_game(game).time_limit == 45
    assert parse_level('time_limit = 60\ngrid = "S.G"', "timed").in_game({"cell": 5}).time_limit == 60


def test_a_folder_stands_for_its_levels_alone(tmp_path):
    for name in ("map-10.tmx", "map-2.json", "map-2.png", "map-3.png"):
        bclone.export_level("maze-1", tmp_path / name)
    Image.fromarray(np.random.default_rng(1).integers(0, 255, (40, 40, 3), np.uint8)).save(tmp_path / "shot.png")
    texts = {"notes.txt": "Go south.", "ana.json": json.dumps({"fit": {"grid": []}}), "broken.toml": 'grid = "S#'}
    for name, text in (texts | {"map-1.txt": "S..G"}).items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    found = [path.name for path in level_files_in(tmp_path)]
    assert found == ["broken.toml", "map-1.txt", "map-2.json", "map-3.png", "map-10.tmx"]
