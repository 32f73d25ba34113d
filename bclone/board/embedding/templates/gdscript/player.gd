# Joins the clone and the logger to a scene. Put this on a node, choose its board and its ball, and then:
#
#     $BclonePlayer.begin()                      # whenever the ball is at the start
#     tilt = $BclonePlayer.step(tilt, delta)     # in _physics_process, between reading the input and using it
extends Node

signal finished(outcome, path)

const BcloneClone = preload("bclone_clone.gd")
const BcloneLogger = preload("bclone_logger.gd")

# A node at the board's centre, with y up and -z away from the player.
@export var board = NodePath()
# A rigid body.
@export var ball = NodePath()
@export var level = {{ levels[0].name | text }}
# The width of one of the level's cells in your world. While it is 0, units_per_metre gives the scale.
@export var units_per_cell = 0.0
@export var units_per_metre = 1.0
# Turn this off to log a person.
@export var clone_plays = true
@export var player_code = ""
# It grows by one with each run.
@export var run_seed = 0
@export var folder = "user://runs"

var _clone = BcloneClone.new()
var _logger = BcloneLogger.new()
var _playing = false


func begin() -> void:
	_playing = _logger.begin(level, "{{ simulated }}" if clone_plays else player_code) and _clone.begin(level, run_seed)
	run_seed += 1


# Takes the person's tilt, and gives the tilt to use.
func step(tilt: Vector2, delta: float) -> Vector2:
	if not _playing:
		return tilt
	var origin = get_node(board).global_transform.origin
	var place = _on_board(get_node(ball).global_transform.origin - origin)
	if clone_plays:
		tilt = _clone.step(place, _on_board(get_node(ball).linear_velocity), delta)
	_logger.add(place, tilt, delta)
	if _logger.outcome() != "":
		finish(_logger.outcome())
	return tilt


# Call this if your game ends a run by its own rules.
func finish(outcome: String) -> void:
	if _playing:
		_playing = false
		emit_signal("finished", _logger.known_ending(outcome), _logger.save(folder, outcome))


# Only the board's rotation is undone. to_local would also divide by its scale.
func _on_board(vector: Vector3) -> Vector2:
	var axes = get_node(board).global_transform.basis
	var units = units_per_cell / _logger.cell() if units_per_cell > 0.0 else units_per_metre
	return Vector2(vector.dot(axes.x.normalized()), -vector.dot(axes.z.normalized())) / units
