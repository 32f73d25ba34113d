# Feeds each run's states to the embedded clone, and writes its tilts.
extends SceneTree


func _init():
	quit()
	var clone = load("res://bclone_clone.gd").new()
	var states = _open("states.bin", FileAccess.READ)
	var tilts = _open("tilts.bin", FileAccess.WRITE)
	for level in _open("levels.txt", FileAccess.READ).get_as_text().split("\n", false):
		clone.begin(level, states.get_64())
		for _step in range(states.get_64()):
			var position = Vector2(states.get_double(), states.get_double())
			var velocity = Vector2(states.get_double(), states.get_double())
			var tilt = clone.step(position, velocity, states.get_double())
			tilts.store_double(tilt.x)
			tilts.store_double(tilt.y)
	tilts.close()


func _open(name, mode):
	var file = FileAccess.open("res://" + name, mode)
	return file
