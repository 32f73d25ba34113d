# The next tilt is a weighted sum of what was sensed in the last half second, plus noise.
class _Flexible:
	const TICKS_A_DECISION = 4
	const DECISION_SECONDS = 0.08
	const PAST = 8
	# Each input is one sense, as a mean from one age to another, in decisions.
	const INPUTS = [
		["tilt", 0, 0], ["tilt", 1, 1], ["tilt", 2, 2], ["tilt", 3, 3], ["tilt", 4, 7],
		["velocity", 0, 0], ["velocity", 1, 1], ["velocity", 2, 2],
		["velocity", 3, 3], ["velocity", 4, 4], ["velocity", 5, 5],
		["way", 0, 1], ["way", 2, 3], ["way", 4, 6], ["ahead", 0, 1], ["ahead", 2, 3], ["ahead", 4, 6],
		["wall", 0, 2], ["wall", 3, 6],
	]

	var p
	var course
	var luck
	var past = {}
	var weights = []
	var leak = 1.0
	var last_position
	var paused = false
	var tilt = _Vec.new(0.0, 0.0)
	var next_tilt = _Vec.new(0.0, 0.0)
	var sway = _Vec.new(0.0, 0.0)

	func begin(params, run_course, run_seed, position, velocity):
		p = params
		course = run_course
		luck = run_seed
		# A steady input of the leak's size moves the tilt by 1.
		for input in INPUTS:
			if input[0] == "tilt":
				leak -= p["tilt_%d" % input[1]]
		leak = _Num.at_least(leak, 0.03)
		var drag = _Num.between(log((1.0 + course.drag / 1.1) / 2.0), -1.0, 1.0)
		var size = _Num.between(log(course.cell_size / 0.14), -1.0, 1.0)
		var drive = p.drive * exp(p.drag_allowance * drag + p.size_allowance * size)
		var factors = {"velocity": p.braking, "way": drive, "ahead": drive}
		for input in INPUTS:
			var extra = leak * p.wall_shyness / 2.0 if input[0] == "wall" else 0.0
			if input[0] == "velocity" and input[1] == 2:
				extra = p.braking_allowance * drag
			weights.append(factors.get(input[0], 1.0) * p["%s_%d" % [input[0], input[1]]] + extra)
		last_position = position.minus(velocity.times(DECISION_SECONDS))

	func step(position, tick):
		var phase = tick % TICKS_A_DECISION
		if phase == 0:
			tilt = next_tilt
			_sense(position)
			_decide(position, tick)
		var shake = _Vec.new(sin(2.0 * PI * 3.9 * tick * DT), sin(2.0 * PI * 4.2 * tick * DT))
		return tilt.towards(next_tilt, float(phase) / TICKS_A_DECISION).plus(shake.times(p.shake))

	func _decide(position, tick):
		if _Dice.uniform(_Dice.branch(luck, -5), tick) < DECISION_SECONDS * (1.0 if paused else p.pauses / 60.0):
			paused = not paused
		var total = _Vec.new(p.offset_x, p.offset_y).plus(past.hole[1].times(p.hole_shyness * leak))
		for index in range(INPUTS.size()):
			var input = INPUTS[index]
			if not (paused and input[0] in ["way", "ahead"]):
				for age in range(input[1], input[2] + 1):
					total = total.plus(past[input[0]][age].times(weights[index] / (input[2] - input[1] + 1)))
		var climb = course.climbing_lean(position, past.way[0])
		var jitter = p.jitter
		if climb != null:
			jitter *= {{ climbing.noise }}
			total = tilt.towards(climb, {{ climbing.share }})
		var kept = exp(-DECISION_SECONDS)
		var fresh = _Dice.jitter(_Dice.branch(luck, -6), int(float(tick) / TICKS_A_DECISION))
		sway = sway.times(kept).plus(fresh.times(sqrt(1.0 - kept * kept)))
		total = total.plus(sway.times(p.sway * leak))
		var danger = _Num.between(2.0 - course.hole_gap(course.cell_at(position, 1)) / 1.5, 0.0, 1.0)
		var noise = _Dice.jitter(_Dice.branch(luck, -4), tick).times(jitter * (1.0 - p.care * danger))
		next_tilt = _Vec.new(
			_Num.between(total.x + noise.x * (1.0 + p.jitter_gain * abs(total.x)), -p.limit_left, p.limit_right),
			_Num.between(total.y + noise.y * (1.0 + p.jitter_gain * abs(total.y)), -p.limit_back, p.limit_forward)
		)

	func _sense(position):
		var velocity = position.minus(last_position).times(1.0 / DECISION_SECONDS)
		var ahead = position.plus(velocity.times(0.3).shortened(course.cell_size))
		if not course.is_open(course.cell_at(ahead, 1)):
			ahead = position
		var still = _Vec.new(0.0, 0.0)
		_note("tilt", tilt, tilt)
		_note("velocity", velocity, velocity)
		_note("way", _direction(position), still)
		_note("ahead", _direction(ahead), still)
		_note("hole", _push("hole_gap", ahead), still)
		_note("wall", _push("wall_gap", position), still)
		last_position = position

	func _note(sense, value, before_the_run):
		if not past.has(sense):
			past[sense] = []
			for _age in range(PAST):
				past[sense].append(before_the_run)
		past[sense].push_front(value)
		past[sense].pop_back()

	# Towards the place that lies `gaze` cells further along the route.
	func _direction(position):
		var cell = course.cell_at(position, 1)
		var way = null
		for _move in range(12):
			cell = course.onward(cell)
			way = course.centre(cell).minus(position)
			if way.dot(way) >= pow(p.gaze * course.cell_size, 2.0):
				break
		return way.times(1.0 / (way.length() + 1e-9))

	# Away from the nearest hole or wall, and up to 1 at its edge.
	func _push(gap, position):
		var cell = course.cell_at(position, 1)
		var slope = _Vec.new(
			course.call(gap, cell + 1) - course.call(gap, cell - 1),
			course.call(gap, cell - course.columns) - course.call(gap, cell + course.columns)
		)
		var nearness = pow(_Num.at_least(1.0 - course.call(gap, cell) / 1.5, 0.0), 2.0)
		return slope.times(nearness / (slope.length() + 0.1))
