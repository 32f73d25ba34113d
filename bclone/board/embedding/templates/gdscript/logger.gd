# Logs runs, of a person or of a clone, as files that `bclone calibrate` and `bclone fit` read. It needs no other file.
#
#     var logger = preload("bclone_logger.gd").new()
#     logger.begin(level_name, player_code)
#     logger.add(ball_position, tilt, delta)
#     logger.save("user://runs", logger.outcome())
#
# Positions are in metres from the board's centre, with x to the right and y away from the player.
# Tilt runs from -1 to 1, and positive tilt rolls the ball towards positive x or y.

const LEVELS = {
{% for level in levels %}
	{{ level.name | text }}: {
		"cell": {{ level.cell }},
		"time_limit": {{ level.time_limit }},
		"notes": {{ level.notes | text }},
		"grid": [
{% for row in level.grid %}
			"{{ row }}",
{% endfor %}
		],
	},
{% endfor %}
}

var _level = null
var _player = ""
var _rows = []
var _time = 0.0
var _position = Vector2.ZERO


# Starts a run, and says whether the level is known. `player` is a code, and "{{ simulated }}" for a clone.
func begin(level_name: String, player: String) -> bool:
	_level = LEVELS.get(level_name)
	_player = _one_cell(player)
	_rows = []
	_time = 0.0
	if _level == null:
		push_error("The logger has no level '%s'. Embed again with that level." % level_name)
	return _level != null


# The width of the level's cells in metres.
func cell() -> float:
	return _level.cell


# Where the ball is, and the tilt for the next `delta` seconds.
func add(position: Vector2, tilt: Vector2, delta: float) -> void:
	if delta > 0.0:
		_rows.append("%.9f,%.9f,%.9f,%.9f,%.9f" % [_time, position.x, position.y, tilt.x, tilt.y])
		_position = position
		_time += delta


# By bclone's rules: "won", "fell", "timeout", or "" while the run goes on.
func outcome() -> String:
	if _level == null or _rows.size() == 0:
		return ""
	var grid = _level.grid
	var row = clamp(grid.size() / 2.0 - _position.y / _level.cell, 0.0, grid.size() - 1.0)
	var column = clamp(grid[0].length() / 2.0 + _position.x / _level.cell, 0.0, grid[0].length() - 1.0)
	var under = grid[int(row)][int(column)]
	return {"G": "won", "O": "fell"}.get(under, "timeout" if _time > _level.time_limit else "")


# The ending as bclone spells it. For an unknown one, that is the outcome by bclone's rules.
func known_ending(ending: String) -> String:
	var word = ending.strip_edges().to_lower()
	return word if word in ["won", "fell", "timeout", ""] else outcome()


# Writes the run to a new file and gives its path, or "" if it could not. An empty `ending` means broken off.
func save(folder: String, ending: String) -> String:
	if _level == null or _rows.size() < 2:
		push_error("A run needs a call of begin, and two rows or more.")
		return ""
	var known = known_ending(ending)
	if known != ending.strip_edges().to_lower():
		push_error("The ending '%s' is none of won, fell and timeout. The run is saved all the same." % ending)
	var path = _unused_path(folder)
	DirAccess.make_dir_recursive_absolute(folder)
	var file = FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		push_error("The run cannot be written to %s." % path)
		return ""
	file.store_string(_level.notes)
	if _player != "":
		file.store_line("# player: " + _player)
	file.store_line("# outcome: " + ("stopped" if known == "" else known))
	if known != ending:
		file.store_line("# ending_given: " + _one_cell(ending))
	file.store_line("t,x,y,tilt_x,tilt_y")
	for row in _rows:
		file.store_line(row)
	file.close()
	return path


# Text must start no new line, and no new cell in a spreadsheet.
func _one_cell(text):
	var kept = ""
	for letter in text:
		kept += " " if letter < " " or letter in ",;|" else letter
	return kept


# The process's number keeps two games that share a folder from choosing one name.
func _unused_path(folder):
	var stem = "%s/run-%d-%d" % [folder, int(Time.get_unix_time_from_system()), OS.get_process_id()]
	var number = 1
	while FileAccess.file_exists("%s-%03d.csv" % [stem, number]):
		number += 1
	return "%s-%03d.csv" % [stem, number]
