# A ball game on Godot's own 3D physics: a solid ball that spins, on a board with friction and bouncing walls.
# It knows bclone only through the level's exported JSON and the scene's script. Tilting turns gravity.
extends SceneTree

# Physics engines are tuned for objects of about one unit.
const UNITS_PER_METRE = 10.0

var game = _read("game.json")
var level = _read("level.json").metres
# Moved and turned, as in any real scene.
var frame = Transform3D(Basis(Vector3.UP, 0.5), Vector3(3, 1, -2))
var player = load("res://bclone_player.gd").new()
var ball = null
var between_runs = true
var finished_runs = 0


func _initialize():
	var board = Node3D.new()
	board.transform = frame * Transform3D(Basis().scaled(Vector3(level.width * UNITS_PER_METRE, 0.5, 7)), Vector3.ZERO)
	root.add_child(board)
	_add_box({"x": 0, "y": 0, "width": 2 * level.width, "depth": 2 * level.depth}, -level.cell / 2, 1.0, 0.0)
	for wall in level.walls:
		_add_box(wall, level.cell / 2, game.wall_friction, game.bounce)
	root.add_child(player)
	player.board = NodePath("../" + board.name)
	player.ball = NodePath("../Ball")
	player.units_per_cell = level.cell * UNITS_PER_METRE
	player.run_seed = int(game.seed)
	player.folder = "res://runs"
	player.finished.connect(_on_finished)


func _physics_process(delta):
	# With a broken script no run would ever finish.
	if finished_runs >= game.runs or not player is Node:
		quit()
		return
	if between_runs:
		_new_ball()
		between_runs = false
		player.begin()
	var tilt = player.step(Vector2.ZERO, delta)
	var angles = tilt * deg_to_rad(game.max_tilt)
	var uphill = _uphill_at(_on_board(ball.position - frame.origin))
	if uphill != Vector2.ZERO:
		_roll(_velocity_on_ramp(uphill, _on_board(ball.linear_velocity), tilt, delta))
		angles = Vector2.ZERO
	var gravity = Vector3(sin(angles.x), -cos(angles.length()), -sin(angles.y)) * 9.81 * UNITS_PER_METRE
	ball.apply_central_force(frame.basis * gravity * ball.mass)


func _uphill_at(place):
	for box in level.get("ramps", []):
		if abs(place.x - box.x) <= box.width / 2 and abs(place.y - box.y) <= box.depth / 2:
			return Vector2(box.uphill_x, box.uphill_y)
	return Vector2.ZERO


func _velocity_on_ramp(uphill, velocity, tilt, delta):
	var law = level.ramp_law
	var missing = law.lean - tilt.dot(uphill)
	if missing < 1e-6:
		return uphill * law.speed
	var slip = min(law.slip_speed * missing, law.fastest_slip)
	return uphill * lerp(-slip, min(velocity.dot(uphill), 0.0), exp(-delta / law.slip_seconds))


# With the spin that goes with it, or the floor's friction would take some of the speed.
func _roll(velocity):
	ball.linear_velocity = frame.basis * Vector3(velocity.x, 0, -velocity.y) * UNITS_PER_METRE
	ball.angular_velocity = Vector3.UP.cross(ball.linear_velocity) / (level.ball_radius * UNITS_PER_METRE)


func _on_board(vector):
	return Vector2(vector.dot(frame.basis.x), -vector.dot(frame.basis.z)) / UNITS_PER_METRE


func _on_finished(_outcome, _path):
	finished_runs += 1
	between_runs = true


func _new_ball():
	if ball != null:
		ball.free()
	var shape = SphereShape3D.new()
	shape.radius = level.ball_radius * UNITS_PER_METRE
	ball = RigidBody3D.new()
	ball.name = "Ball"
	ball.gravity_scale = 0.0
	ball.can_sleep = false
	ball.linear_damp = game.damp
	ball.angular_damp = game.damp
	_add_body(ball, shape, Vector3(level.start.x, level.ball_radius, -level.start.y), 1.0, 0.0)


func _add_box(box, height, friction, bounce):
	var shape = BoxShape3D.new()
	shape.size = Vector3(box.width, level.cell, box.depth) * UNITS_PER_METRE
	_add_body(StaticBody3D.new(), shape, Vector3(box.x, height, -box.y), friction, bounce)


func _add_body(body, shape, place, friction, bounce):
	var collider = CollisionShape3D.new()
	collider.shape = shape
	body.add_child(collider)
	body.physics_material_override = PhysicsMaterial.new()
	body.physics_material_override.friction = friction
	body.physics_material_override.bounce = bounce
	body.transform = frame * Transform3D(Basis(), place * UNITS_PER_METRE)
	root.add_child(body)


func _read(name):
	var file = FileAccess.open("res://" + name, FileAccess.READ)
	return JSON.parse_string(file.get_as_text())
