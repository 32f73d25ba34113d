# Calls the clone and the logger as a game in the making would, and prints what came of it.
extends SceneTree


func _init():
	quit()
	var clone = load("res://bclone_clone.gd").new()
	var logger = load("res://bclone_logger.gd").new()
	var level = clone.LEVELS.keys()[0]
	var found = {"player": clone.PLAYER, "level": level}
	found.unknown = [clone.begin("nowhere", 0), logger.begin("nowhere", ""), logger.save("res://runs", "won")]
	found.unbegun = clone.step(Vector2.ZERO, Vector2.ZERO, 0.02).length()
	clone.begin(level, -1)
	clone.step(Vector2(NAN, 0), Vector2.ZERO, 0.02)
	clone.step(Vector2.ZERO, Vector2.ZERO, 0.0)
	found.afterwards = clone.step(Vector2(-0.75, 0.75), Vector2.ZERO, 1.0).length()
	logger.begin(level, "P1\n# level: x,=1")
	for step in range(30):
		logger.add(Vector2(-0.75 + 0.001 * step, 0.75), Vector2(0.1, -1e-12), 0.02)
		logger.add(Vector2.ZERO, Vector2.ZERO, 0.0)
	found.saved = [logger.save("res://runs", ""), logger.save("res://runs", ""), logger.save("res://project.godot", "")]
	found.endings = [logger.known_ending(" Won"), logger.known_ending("victory")]
	found.mistyped = logger.save("res://mistyped", "victory\n# level: x")
	print(JSON.stringify(found))
