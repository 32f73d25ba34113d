# A player like a person. What they see is old; they correct now and then; their body lags and shakes.
class _Human:
	const PAST = 32

	var p
	var course
	var luck
	var past = []
	var recalled
	var seen
	var velocity
	var trend
	var wanted
	var cell = -1
	var target
	var pace = 0.0
	var gain = 0.0
	var look_ahead = 0.0
	var noise
	var held = _Vec.new(0.0, 0.0)
	var muscle = _Vec.new(0.0, 0.0)
	var tilt = _Vec.new(0.0, 0.0)
	var shake_x
	var shake_y
	var shake_turn
	var follow_share
	var noise_scale
	var tremor_scale
	var paused = false
	var corrections = 0
	var switches = 0
	var until_correction
	var until_switch

	func begin(params, run_course, run_seed, position, ball_velocity):
		p = params
		course = run_course
		past.resize(PAST)
		for age in range(PAST):
			past[posmod(-age, PAST)] = position.minus(ball_velocity.times(age * DT))
		target = position
		recalled = position.minus(ball_velocity.times((int(p.delay * RATE) + 1) * DT))
		seen = position.minus(ball_velocity.times(p.delay + DT))
		velocity = ball_velocity
		trend = ball_velocity
		wanted = ball_velocity
		noise = p.noise
		var turn = 2.0 * PI * p.tremor_hz * DT
		shake_turn = _Vec.new(cos(turn), sin(turn))
		# Noise and tremor enter before the body, scaled so that they come out of it at the stated size.
		var kept = exp(-2.0 * DT / p.body_lag)
		follow_share = 1.0 - kept
		noise_scale = sqrt(pow(1.0 - kept * kept, 3.0) / (1.0 + kept * kept)) / pow(follow_share, 2.0)
		tremor_scale = p.tremor * (1.0 - 2.0 * kept * shake_turn.x + kept * kept) / pow(follow_share, 2.0)
		var dice = _Dice.branch(_Dice.branch(run_seed, -1), 0)
		luck = _Dice.branch(dice, 0)
		until_correction = _wait(dice, 1)
		until_switch = _wait(dice, 2)
		shake_x = _direction(_Dice.jitter(dice, 5))
		shake_y = _direction(_Dice.jitter(dice, 6))

	func step(position, tick):
		_perceive(position, tick)
		var lean = _intend(tick)
		until_correction -= log(1.0 + DT / _Num.at_least(p.hold, 1e-9))
		if until_correction <= 0.0:
			held = lean
			corrections += 1
			until_correction = _wait(luck, -2 * corrections)
		until_switch -= DT if paused else p.hesitation * (DT / 60.0)
		if until_switch <= 0.0:
			paused = not paused
			switches += 1
			until_switch = _wait(luck, -2 * switches - 1)
		var effort = _Vec.new(0.0, 0.0) if paused else held
		shake_x = shake_x.turned(shake_turn)
		shake_y = shake_y.turned(shake_turn)
		var chance = _Dice.jitter(luck, tick + 1)
		var drive = _Vec.new(_drive(effort.x, shake_x, p.bias_x, chance.x), _drive(effort.y, shake_y, p.bias_y, chance.y))
		muscle = muscle.towards(drive, follow_share)
		tilt = tilt.towards(muscle, follow_share).clipped(1.0, 1.0)
		return tilt

	func _perceive(position, tick):
		past[tick % PAST] = position
		var age = int(p.delay * RATE)
		var newer = past[posmod(tick - age, PAST)]
		var now_seen = newer.towards(recalled, p.delay * RATE - age)
		velocity = velocity.towards(now_seen.minus(seen).times(RATE), 0.4)
		trend = trend.towards(velocity, DT / 0.15)
		recalled = newer
		seen = now_seen

	func _intend(tick):
		var ahead = seen.plus(velocity.times(look_ahead).shortened(course.cell_size))
		var entered = course.cell_at(ahead)
		if entered != cell and course.is_open(entered):
			_enter(entered)
		var way = course.lean_on_wall(ahead, target.minus(ahead), p)
		var tiredness = 1.0 + p.fatigue * (tick + 1) * (DT / 60.0)
		var distance = sqrt(way.dot(way) + 0.1 * course.cell_size * course.cell_size)
		wanted = wanted.towards(way.times(pace / (tiredness * distance)), 0.25)
		# A deliberate lean goes all the way, as in a reach test.
		var climb = course.climbing_lean(seen, target.minus(seen))
		if climb != null:
			return _Vec.new(
				_Num.between(climb.x, -p.reach_left, p.reach_right), _Num.between(climb.y, -p.reach_back, p.reach_forward)
			)
		var expected = velocity.plus(velocity.minus(trend).times(p.damping / 0.15))
		var urge = wanted.times(course.drag).plus(wanted.minus(expected).times(gain))
		var reach_x = p.reach_right if urge.x > 0.0 else p.reach_left
		var reach_y = p.reach_forward if urge.y > 0.0 else p.reach_back
		return _Vec.new(_within(urge.x, reach_x / tiredness), _within(urge.y, reach_y / tiredness))

	# Sets the values for a straight, a corner, or the neighbourhood of a hole.
	func _enter(entered):
		cell = entered
		target = course.centre(course.onward(cell))
		var leg = target.minus(course.centre(cell))
		var next_leg = course.centre(course.onward(course.onward(cell))).minus(target)
		var lengths = leg.length() * next_leg.length()
		var bend = 0.0
		if lengths > 0.0:
			var sharpness = _Num.between(1.0 - leg.dot(next_leg) / lengths, 0.0, 1.0)
			bend = sqrt(sharpness) * _Num.between(3.0 * course.cell_size / leg.length(), 0.0, 1.0)
		var stretch = "_hole" if course.hole_gap(cell) < 1.5 else ("_corner" if bend > 0.4 else "")
		pace = _varied("speed", stretch) * (1.0 - p.corner_slowing * bend)
		gain = _varied("gain", stretch)
		look_ahead = _varied("look_ahead", stretch)
		noise = _varied("noise", stretch)

	func _varied(parameter, stretch):
		return p[parameter] * (1.0 if stretch == "" else p[parameter + stretch])

	func _drive(effort, shake, bias, chance):
		var spread = (1.0 + p.noise_gain * abs(effort)) * noise * noise_scale
		return effort + shake.x * tremor_scale + bias + spread * chance

	# Small leans come out as meant, and large ones level off at the reach.
	func _within(urge, reach):
		return urge / sqrt(sqrt(1.0 + pow(urge / reach, 4.0)))

	func _wait(dice, index):
		return -log(1.0 - _Dice.uniform(dice, index))

	func _direction(vector):
		return vector.times(1.0 / _Num.at_least(vector.length(), 1e-9))
