    // The next tilt is a weighted sum of what was sensed in the last half second, plus noise.
    sealed class Flexible : Model
    {
        const int TicksADecision = 4, Past = 8;
        const double DecisionSeconds = TicksADecision * Dt;

        // One sense, as a mean from one age to another, in decisions.
        sealed class Input
        {
            public string Sense;
            public int First, Last;
            public double Weight;
        }

        readonly List<Input> inputs = new List<Input>();
        readonly Dictionary<string, Vec[]> past = new Dictionary<string, Vec[]>();
        Vec lastPosition, tilt, nextTilt, sway;
        double leak = 1;
        bool paused;

        public override void Begin(Vec position, Vec velocity)
        {
            AddInputs("tilt", 1, 0, 0, 1, 2, 3, 4, 8);
            // A steady input of the leak's size moves the tilt by 1.
            foreach (Input input in inputs) leak -= input.Weight;
            leak = Math.Max(leak, 0.03);
            AddInputs("velocity", P["braking"], 0, 0, 1, 2, 3, 4, 5, 6);
            double drag = Math.Min(Math.Log((1 + Course.Drag / 1.1) / 2), 1);
            double size = Vec.Between(Math.Log(Course.CellSize / 0.14), -1, 1);
            double drive = P["drive"] * Math.Exp(P["drag_allowance"] * drag + P["size_allowance"] * size);
            inputs.Find(input => input.Sense == "velocity" && input.First == 2).Weight += P["braking_allowance"] * drag;
            AddInputs("way", drive, 0, 0, 2, 4, 7);
            AddInputs("ahead", drive, 0, 0, 2, 4, 7);
            AddInputs("wall", 1, leak * P["wall_shyness"] / 2, 0, 3, 7);
            lastPosition = position - velocity * DecisionSeconds;
        }

        // Each input runs from one of the ages up to the next.
        void AddInputs(string sense, double factor, double extra, params int[] ages)
        {
            for (int index = 0; index + 1 < ages.Length; index++)
            {
                double weight = factor * P[sense + "_" + ages[index]] + extra;
                inputs.Add(new Input { Sense = sense, First = ages[index], Last = ages[index + 1] - 1, Weight = weight });
            }
        }

        public override Vec Step(Vec position, int tick)
        {
            int phase = tick % TicksADecision;
            if (phase == 0)
            {
                tilt = nextTilt;
                Sense(position);
                Decide(position, tick);
            }
            var shake = new Vec(Math.Sin(2 * Math.PI * 3.9 * tick * Dt), Math.Sin(2 * Math.PI * 4.2 * tick * Dt));
            return tilt.Towards(nextTilt, (double)phase / TicksADecision) + shake * P["shake"];
        }

        void Decide(Vec position, int tick)
        {
            if (Dice.Uniform(Dice.Branch(Seed, -5), tick) < DecisionSeconds * (paused ? 1 : P["pauses"] / 60))
                paused = !paused;
            Vec total = new Vec(P["offset_x"], P["offset_y"]) + past["hole"][1] * (P["hole_shyness"] * leak);
            foreach (Input input in inputs)
            {
                if (paused && (input.Sense == "way" || input.Sense == "ahead")) continue;
                for (int age = input.First; age <= input.Last; age++)
                    total += past[input.Sense][age] * (input.Weight / (input.Last - input.First + 1));
            }
            Vec climb;
            bool climbing = Course.Climbs(position, past["way"][0], out climb);
            double jitter = P["jitter"] * (climbing ? {{ climbing.noise }} : 1);
            if (climbing) total = tilt.Towards(climb, {{ climbing.share }});
            double kept = Math.Exp(-DecisionSeconds);
            sway = sway * kept + Dice.Jitter(Dice.Branch(Seed, -6), tick / TicksADecision) * Math.Sqrt(1 - kept * kept);
            total += sway * (P["sway"] * leak);
            double danger = Vec.Between(2 - Course.HoleGap(Course.CellAt(position, 1)) / 1.5, 0, 1);
            Vec noise = Dice.Jitter(Dice.Branch(Seed, -4), tick) * (jitter * (1 - P["care"] * danger));
            double x = total.X + noise.X * (1 + P["jitter_gain"] * Math.Abs(total.X));
            double y = total.Y + noise.Y * (1 + P["jitter_gain"] * Math.Abs(total.Y));
            nextTilt = new Vec(
                Vec.Between(x, -P["limit_left"], P["limit_right"]), Vec.Between(y, -P["limit_back"], P["limit_forward"]));
        }

        void Sense(Vec position)
        {
            Vec velocity = (position - lastPosition) * (1 / DecisionSeconds), still = new Vec();
            Vec ahead = position + (velocity * 0.3).Shortened(Course.CellSize);
            if (!Course.IsOpen(Course.CellAt(ahead, 1))) ahead = position;
            Note("tilt", tilt, tilt);
            Note("velocity", velocity, velocity);
            Note("way", Direction(position), still);
            Note("ahead", Direction(ahead), still);
            Note("hole", Push(Course.HoleGap, ahead), still);
            Note("wall", Push(Course.WallGap, position), still);
            lastPosition = position;
        }

        void Note(string sense, Vec value, Vec beforeTheRun)
        {
            if (!past.ContainsKey(sense)) past[sense] = Array.ConvertAll(new Vec[Past], unset => beforeTheRun);
            Array.Copy(past[sense], 0, past[sense], 1, Past - 1);
            past[sense][0] = value;
        }

        // Towards the place that lies `gaze` cells further along the route.
        Vec Direction(Vec position)
        {
            int cell = Course.CellAt(position, 1);
            var way = new Vec();
            for (int move = 0; move < 12 && way.Dot(way) < Math.Pow(P["gaze"] * Course.CellSize, 2); move++)
            {
                cell = Course.Onward(cell);
                way = Course.Centre(cell) - position;
            }
            return way * (1 / (way.Length + 1e-9));
        }

        // Away from the nearest hole or wall, and up to 1 at its edge.
        Vec Push(Func<int, double> gap, Vec position)
        {
            int cell = Course.CellAt(position, 1);
            var slope = new Vec(gap(cell + 1) - gap(cell - 1), gap(cell - Course.Columns) - gap(cell + Course.Columns));
            return slope * (Math.Pow(Math.Max(1 - gap(cell) / 1.5, 0), 2) / (slope.Length + 0.1));
        }
    }
