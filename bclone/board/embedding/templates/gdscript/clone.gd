# A clone of a player, with its routes through some levels. It needs no other file.
#
#     var clone = preload("bclone_clone.gd").new()
#     clone.begin(level_name, run_seed)
#     var tilt = clone.step(ball_position, ball_velocity, delta)
#
# Positions are in metres from the board's centre, with x to the right and y away from the player.
# Tilt runs from -1 to 1, and positive tilt rolls the ball towards positive x or y.

const PLAYER = {{ player | text }}
# The models think 50 times a second, whatever the engine's rate.
const RATE = 50.0
const DT = 0.02
const INSTANT = 1e-9

var _model = null
var _ticks = 0
var _time = 0.0
var _tilt = null
var _plays = null


# Starts a run, and says whether the level is known. The seed chooses one of the draws, and all of its luck.
func begin(level_name: String, run_seed: int) -> bool:
	_plays = null
	if not LEVELS.has(level_name):
		push_error("The clone has no level '%s'. Embed it again with that level." % level_name)
		return false
	var level = LEVELS[level_name]
	var number = (run_seed % DRAWS.size() + DRAWS.size()) % DRAWS.size()
	var draw = DRAWS[number]
	var params = {}
	for index in range(draw.numbers.size()):
		params[PARAMETERS[draw.model][index]] = draw.numbers[index]
	var wanders = _Dice.uniform(run_seed, -3) < draw.wander
	var course = _Course.new(level, level.courses[number], wanders)
	_plays = {"model": draw.model, "params": params, "course": course, "luck": run_seed}
	_model = null
	_ticks = 0
	_time = 0.0
	_tilt = _Vec.new(0.0, 0.0)
	return true


# The tilt for the next `delta` seconds.
func step(position: Vector2, velocity: Vector2, delta: float) -> Vector2:
	var tilt = _mean_tilt(_Vec.new(position.x, position.y), _Vec.new(velocity.x, velocity.y), delta)
	return Vector2(tilt.x, tilt.y)


# The model thinks at each of its own moments within the step, and the result is the mean of its tilt.
func _mean_tilt(position, velocity, delta: float):
	var total = position.x + position.y + velocity.x + velocity.y + delta
	if _plays == null or is_nan(total) or is_inf(total):
		push_error("The clone needs a call of begin, and then finite numbers.")
		return _Vec.new(0.0, 0.0)
	if delta <= INSTANT:
		return _tilt
	if _model == null:
		_model = _start_model(position, velocity)
	var mean = _tilt
	while _ticks * DT < _time + delta - INSTANT:
		var wait = _ticks * DT - _time
		if wait < INSTANT:
			wait = 0.0
		var tilt = _model.step(position.plus(velocity.times(wait)), _ticks).clipped(1.0, 1.0)
		mean = mean.plus(tilt.minus(_tilt).times(1.0 - wait / delta))
		_tilt = tilt
		_ticks += 1
	_time += delta
	return mean


func _start_model(position, velocity):
	var models = { {%- for model in parameters %}"{{ model }}": _{{ model }}{{ ", " if not loop.last }}{% endfor -%} }
	var model = models[_plays.model].new()
	model.begin(_plays.params, _plays.course, _plays.luck, position, velocity)
	return model
{% for model in parameters %}


{% include model | lower ~ ".gd" %}
{% endfor %}


# A level as one draw sees it. Cells are numbered row by row, with a ring of one cell around the level.
class _Course:
	var cell_size
	var left
	var top
	var drag
	var fineness
	var rows
	var columns
	var _open
	var _holes
	var _walls
	var _route
	var _ramps
	var _ramp_lean

	func _init(level, course, wanders):
		cell_size = level.cell
		left = level.left
		top = level.top
		drag = level.drag
		_ramp_lean = level.ramp_lean
		_ramps = _unpack(level.ramps)
		fineness = course[0]
		rows = level.rows * fineness
		columns = level.columns * fineness
		_open = _unpack(course[1])
		_holes = _unpack(course[2])
		_walls = _unpack(course[3])
		_route = _unpack(course[5] if wanders else course[4])

	func _unpack(table):
		var numbers = []
		for word in TABLES[table].replace("\n", " ").split(" ", false):
			var parts = word.split("*")
			for _copy in range(int(parts[1]) if parts.size() > 1 else 1):
				numbers.append(int(parts[0]))
		return numbers

	# Anything further out counts as the cell that is `margin` cells inside the edge.
	func cell_at(position, margin = 0):
		var row = _Num.between((top - position.y) * (1.0 / cell_size) * fineness, margin, rows - 1 - margin)
		var column = _Num.between((position.x - left) * (1.0 / cell_size) * fineness, margin, columns - 1 - margin)
		return int(row) * columns + int(column)

	func centre(cell):
		var size = cell_size / fineness
		return _Vec.new(left + (cell % columns + 0.5) * size, top - (floor((cell + 0.5) / columns) + 0.5) * size)

	func is_open(cell):
		return _open[cell] != 0

	# The cell to head for from this one. A goal, or a cell with no way, leads to itself.
	func onward(cell):
		return cell + _route[cell]

	# From a cell's centre to the nearest edge, in the level's cells.
	func hole_gap(cell):
		return (sqrt(_holes[cell]) - 0.5) / fineness

	func wall_gap(cell):
		return (sqrt(_walls[cell]) - 0.5) / fineness

	# The lean for the ramp that the ball is on or about to enter. Null without one, or if the way leads down it.
	func climbing_lean(position, way):
		var heading = way.times(1.0 / (way.length() + 1e-9))
		var uphill = _uphill(position)
		if uphill == null:
			uphill = _uphill(position.plus(heading.times({{ climbing.sight_cells }} * cell_size)))
		if uphill == null or uphill.dot(heading) <= {{ climbing.downhill }}:
			return null
		return uphill.times(_ramp_lean + {{ climbing.extra_lean }})

	# A ramp's digit lies uphill of the 5 on a number pad.
	func _uphill(position):
		var across = int(float(columns) / fineness)
		var row = int(_Num.between((top - position.y) * (1.0 / cell_size), 0, float(rows) / fineness - 1))
		var digit = _ramps[row * across + int(_Num.between((position.x - left) * (1.0 / cell_size), 0, across - 1))]
		if digit == 0:
			return null
		var towards = _Vec.new((digit - 1) % 3 - 1.0, floor((digit - 1) / 3.0) - 1.0)
		return towards.times(1.0 / towards.length())

	# Turns the heading into a wall that runs alongside it.
	func lean_on_wall(position, heading, params):
		if params.use_walls <= 0.0:
			return heading
		var cell = cell_at(position)
		var across = abs(heading.x) > abs(heading.y)
		var inwards = _Vec.new(0.0, -1.0) if across else _Vec.new(1.0, 0.0)
		var ahead = _is_wall_beside(cell, across, 1)
		var behind = _is_wall_beside(cell, across, -1)
		if behind and (not ahead or position.minus(centre(cell)).dot(inwards) < 0.0):
			inwards = inwards.times(-1.0)
		if (ahead or behind) and abs(heading.dot(inwards)) < 0.42 * heading.length():
			return heading.plus(inwards.times(tan(params.leaning_angle * PI / 180.0) * heading.length()))
		return heading

	func _is_wall_beside(cell, in_column, side):
		var beside = cell + side * (columns if in_column else 1)
		var column = cell % columns + (0 if in_column else side)
		return beside >= 0 and beside < _walls.size() and column >= 0 and column < columns and _walls[beside] == 0


# Vector2 holds only 32 bits, and its rounding would now and then put the ball in another cell.
class _Vec:
	var x: float
	var y: float

	func _init(new_x, new_y):
		x = new_x
		y = new_y

	func plus(other):
		return _Vec.new(x + other.x, y + other.y)

	func minus(other):
		return _Vec.new(x - other.x, y - other.y)

	func times(factor):
		return _Vec.new(x * factor, y * factor)

	func towards(other, share):
		return _Vec.new(x + (other.x - x) * share, y + (other.y - y) * share)

	func turned(turn):
		return _Vec.new(x * turn.x - y * turn.y, x * turn.y + y * turn.x)

	func dot(other):
		return x * other.x + y * other.y

	func length():
		return sqrt(x * x + y * y)

	func shortened(longest):
		return times(longest / length()) if dot(self) > longest * longest else self

	func clipped(limit_x, limit_y):
		return _Vec.new(_Num.between(x, -limit_x, limit_x), _Num.between(y, -limit_y, limit_y))


# In place of clamp and max, which round to 32 bits in some versions.
class _Num:
	static func between(value, low, high):
		return low if value < low else (high if value > high else value)

	static func at_least(value, low):
		return low if value < low else value


# SplitMix64 (Steele, Lea and Flood 2014): random numbers from a seed and a place in its stream.
class _Dice:
	const ALL_BUT_SIGN = 0x7FFFFFFFFFFFFFFF

	static func branch(luck: int, index: int) -> int:
		var bits = luck + (index + 1) * -7046029254386353131
		bits = (bits ^ shifted(bits, 30)) * -4658895280553007687
		bits = (bits ^ shifted(bits, 27)) * -7723592293110705685
		return bits ^ shifted(bits, 31)

	# Godot refuses to shift a negative number, so the sign bit moves by itself.
	static func shifted(bits: int, places: int) -> int:
		return ((bits & ALL_BUT_SIGN) >> places) | ((1 << (63 - places)) if bits < 0 else 0)

	static func uniform(luck: int, index: int) -> float:
		return shifted(branch(luck, index), 11) / pow(2.0, 53.0)

	# Each part has mean 0 and variance 1.
	static func jitter(luck: int, index: int):
		var bits = branch(luck, index)
		var x = (bits & 0xFFFF) - (shifted(bits, 16) & 0xFFFF)
		var y = (shifted(bits, 32) & 0xFFFF) - shifted(bits, 48)
		return _Vec.new(x, y).times(sqrt(6.0) / 65536.0)


# The rest is data.

const PARAMETERS = {
{% for model, names in parameters.items() %}
	"{{ model }}": [
{{ names | map("text") | listed("\t\t") }}
	],
{% endfor %}
}

# Equally likely versions of the player. `wander` is the chance of taking the other route.
const DRAWS = [
{% for draw in draws %}
	{"model": "{{ draw.model }}", "wander": {{ draw.wander }}, "numbers": [
{{ draw.numbers | listed("\t\t") }}
	]},
{% endfor %}
]

# Each draw's course is its fineness, and then its tables: open cells, holes, walls, usual route, other route.
const LEVELS = {
{% for level in levels %}
	{{ level.name | text }}: {
		"rows": {{ level.rows }}, "columns": {{ level.columns }}, "cell": {{ level.cell }},
		"left": {{ level.left }}, "top": {{ level.top }}, "drag": {{ level.drag }},
		"ramp_lean": {{ level.ramp_lean }}, "ramps": {{ level.ramps }},
		"courses": [
{% for courses in level.courses | batch(4) %}
			{{ courses | join(", ") }},
{% endfor %}
		],
	},
{% endfor %}
}

# One number a cell, where 0*5 stands for five zeros. Holes and walls are squared distances, and routes are strides.
const TABLES = [
{% for table in tables %}
	"""{{ table }}""",
{% endfor %}
]
