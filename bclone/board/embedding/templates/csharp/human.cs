    // A player like a person. What they see is old; they correct now and then; their body lags and shakes.
    sealed class Human : Model
    {
        const int Past = 32;

        readonly Vec[] past = new Vec[Past];
        Vec recalled, seen, velocity, trend, wanted, target, held, muscle, tilt, shakeX, shakeY, shakeTurn;
        double pace, gain, lookAhead, noise, followShare, noiseScale, tremorScale, untilCorrection, untilSwitch;
        int cell = -1, corrections, switches;
        long luck;
        bool paused;

        public override void Begin(Vec position, Vec ballVelocity)
        {
            for (int age = 0; age < Past; age++) past[-age & (Past - 1)] = position - ballVelocity * (age * Dt);
            target = position;
            recalled = position - ballVelocity * (((int)(P["delay"] * Rate) + 1) * Dt);
            seen = position - ballVelocity * (P["delay"] + Dt);
            velocity = trend = wanted = ballVelocity;
            noise = P["noise"];
            double turn = 2 * Math.PI * P["tremor_hz"] * Dt, kept = Math.Exp(-2 * Dt / P["body_lag"]);
            shakeTurn = new Vec(Math.Cos(turn), Math.Sin(turn));
            // Noise and tremor enter before the body, scaled so that they come out of it at the stated size.
            followShare = 1 - kept;
            noiseScale = Math.Sqrt(Math.Pow(1 - kept * kept, 3) / (1 + kept * kept)) / (followShare * followShare);
            tremorScale = P["tremor"] * (1 - 2 * kept * shakeTurn.X + kept * kept) / (followShare * followShare);
            long dice = Dice.Branch(Dice.Branch(Seed, -1), 0);
            luck = Dice.Branch(dice, 0);
            untilCorrection = Wait(dice, 1);
            untilSwitch = Wait(dice, 2);
            shakeX = Direction(Dice.Jitter(dice, 5));
            shakeY = Direction(Dice.Jitter(dice, 6));
        }

        public override Vec Step(Vec position, int tick)
        {
            Perceive(position, tick);
            Vec lean = Intend(tick);
            untilCorrection -= Math.Log(1 + Dt / Math.Max(P["hold"], 1e-9));
            if (untilCorrection <= 0)
            {
                held = lean;
                untilCorrection = Wait(luck, -2 * ++corrections);
            }
            untilSwitch -= paused ? Dt : P["hesitation"] * (Dt / 60);
            if (untilSwitch <= 0)
            {
                paused = !paused;
                untilSwitch = Wait(luck, -2 * ++switches - 1);
            }
            shakeX = shakeX.Turned(shakeTurn);
            shakeY = shakeY.Turned(shakeTurn);
            Vec effort = paused ? new Vec() : held, chance = Dice.Jitter(luck, tick + 1);
            var drive = new Vec(Drive(effort.X, shakeX, P["bias_x"], chance.X), Drive(effort.Y, shakeY, P["bias_y"], chance.Y));
            muscle = muscle.Towards(drive, followShare);
            return tilt = tilt.Towards(muscle, followShare).Clipped(1, 1);
        }

        void Perceive(Vec position, int tick)
        {
            past[tick & (Past - 1)] = position;
            int age = (int)(P["delay"] * Rate);
            Vec newer = past[(tick - age) & (Past - 1)], nowSeen = newer.Towards(recalled, P["delay"] * Rate - age);
            velocity = velocity.Towards((nowSeen - seen) * Rate, 0.4);
            trend = trend.Towards(velocity, Dt / 0.15);
            recalled = newer;
            seen = nowSeen;
        }

        Vec Intend(int tick)
        {
            Vec ahead = seen + (velocity * lookAhead).Shortened(Course.CellSize);
            int entered = Course.CellAt(ahead);
            if (entered != cell && Course.IsOpen(entered)) Enter(entered);
            Vec way = Course.LeanOnWall(ahead, target - ahead, P);
            double tiredness = 1 + P["fatigue"] * (tick + 1) * (Dt / 60);
            double distance = Math.Sqrt(way.Dot(way) + 0.1 * Course.CellSize * Course.CellSize);
            wanted = wanted.Towards(way * (pace / (tiredness * distance)), 0.25);
            // A deliberate lean goes all the way, as in a reach test.
            Vec climb;
            if (Course.Climbs(seen, target - seen, out climb))
                return new Vec(
                    Vec.Between(climb.X, -P["reach_left"], P["reach_right"]),
                    Vec.Between(climb.Y, -P["reach_back"], P["reach_forward"]));
            Vec expected = velocity + (velocity - trend) * (P["damping"] / 0.15);
            Vec urge = wanted * Course.Drag + (wanted - expected) * gain;
            double reachX = P[urge.X > 0 ? "reach_right" : "reach_left"];
            double reachY = P[urge.Y > 0 ? "reach_forward" : "reach_back"];
            return new Vec(Within(urge.X, reachX / tiredness), Within(urge.Y, reachY / tiredness));
        }

        // Sets the values for a straight, a corner, or the neighbourhood of a hole.
        void Enter(int entered)
        {
            cell = entered;
            target = Course.Centre(Course.Onward(cell));
            Vec leg = target - Course.Centre(cell), nextLeg = Course.Centre(Course.Onward(Course.Onward(cell))) - target;
            double lengths = leg.Length * nextLeg.Length, bend = 0;
            if (lengths > 0)
            {
                double sharpness = Vec.Between(1 - leg.Dot(nextLeg) / lengths, 0, 1);
                bend = Math.Sqrt(sharpness) * Math.Min(3 * Course.CellSize / leg.Length, 1);
            }
            string stretch = Course.HoleGap(cell) < 1.5 ? "_hole" : bend > 0.4 ? "_corner" : "";
            pace = Varied("speed", stretch) * (1 - P["corner_slowing"] * bend);
            gain = Varied("gain", stretch);
            lookAhead = Varied("look_ahead", stretch);
            noise = Varied("noise", stretch);
        }

        double Varied(string name, string stretch) => P[name] * (stretch == "" ? 1 : P[name + stretch]);

        double Drive(double effort, Vec shake, double bias, double chance)
        {
            double spread = (1 + P["noise_gain"] * Math.Abs(effort)) * noise * noiseScale;
            return effort + shake.X * tremorScale + bias + spread * chance;
        }

        // Small leans come out as meant, and large ones level off at the reach.
        static double Within(double urge, double reach) => urge / Math.Sqrt(Math.Sqrt(1 + Math.Pow(urge / reach, 4)));
        static double Wait(long dice, int index) => -Math.Log(1 - Dice.Uniform(dice, index));
        static Vec Direction(Vec vector) => vector * (1 / Math.Max(vector.Length, 1e-9));
    }
