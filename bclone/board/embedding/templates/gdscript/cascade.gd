# The scripted player of Luettgen (2017): one PID loop asks for a tilt, and another moves the body there.
class _Cascade:
	var p
	var course
	var cell = -1
	var target
	var seen
	var wait = 0.0
	var way_sum = _Vec.new(0.0, 0.0)
	var gap_sum = _Vec.new(0.0, 0.0)
	var wanted = _Vec.new(0.0, 0.0)
	var tilt = _Vec.new(0.0, 0.0)
	var tilt_rate = _Vec.new(0.0, 0.0)

	func begin(params, run_course, _run_seed, position, velocity):
		p = params
		course = run_course
		target = position
		seen = position.minus(velocity.times(DT))

	func step(position, _tick):
		var entered = course.cell_at(position)
		if entered != cell and course.is_open(entered):
			cell = entered
			target = course.centre(course.onward(cell))
		var way = course.lean_on_wall(position, target.minus(position).shortened(0.25), p)
		var asked = _tilt_loop(way, position.minus(seen).times(RATE))
		var climb = course.climbing_lean(position, target.minus(position))
		if climb != null:
			asked = climb.clipped(p.max_pos_x, p.max_pos_y)
		seen = position
		if wait < DT / 2.0:
			wanted = asked
			wait += _Num.at_least(p.dead_time, DT)
		wait -= DT
		_balance_loop()
		return tilt

	func _tilt_loop(way, velocity):
		var asked = way.times(p.tilt_p).plus(way_sum.times(p.tilt_i)).minus(velocity.times(p.tilt_d)).times(0.2)
		var allowed = asked.clipped(p.max_pos_x, p.max_pos_y)
		way_sum = _integrate(way_sum, way, asked.minus(allowed))
		return allowed

	func _balance_loop():
		var gap = wanted.minus(tilt)
		var terms = gap.times(p.balance_p).plus(gap_sum.times(p.balance_i))
		var asked = terms.times(4.0).minus(tilt_rate.times(14.0 + 4.0 * p.balance_d))
		var acceleration = asked.clipped(p.max_accel_x, p.max_accel_y)
		gap_sum = _integrate(gap_sum, gap, asked.minus(acceleration))
		var moved = tilt.plus(tilt_rate.plus(acceleration.times(DT)).times(DT)).clipped(p.max_pos_x, p.max_pos_y)
		tilt_rate = moved.minus(tilt).times(RATE)
		tilt = moved

	# An axis stops summing while the sum would drive its output further past the limit.
	func _integrate(total, error, excess):
		var x = 0.0 if error.x * excess.x > 0.0 else error.x
		var y = 0.0 if error.y * excess.y > 0.0 else error.y
		return total.times(1.0 - DT).plus(_Vec.new(x * DT, y * DT))
