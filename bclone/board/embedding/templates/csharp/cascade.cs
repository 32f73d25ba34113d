    // The scripted player of Luettgen (2017): one PID loop asks for a tilt, and another moves the body there.
    sealed class Cascade : Model
    {
        Vec target, seen, waySum, gapSum, wanted, tilt, tiltRate;
        double wait;
        int cell = -1;

        public override void Begin(Vec position, Vec velocity)
        {
            target = position;
            seen = position - velocity * Dt;
        }

        public override Vec Step(Vec position, int tick)
        {
            int entered = Course.CellAt(position);
            if (entered != cell && Course.IsOpen(entered))
            {
                cell = entered;
                target = Course.Centre(Course.Onward(cell));
            }
            Vec way = Course.LeanOnWall(position, (target - position).Shortened(0.25), P);
            Vec asked = TiltLoop(way, (position - seen) * Rate), climb;
            if (Course.Climbs(position, target - position, out climb)) asked = climb.Clipped(P["max_pos_x"], P["max_pos_y"]);
            seen = position;
            if (wait < Dt / 2)
            {
                wanted = asked;
                wait += Math.Max(P["dead_time"], Dt);
            }
            wait -= Dt;
            BalanceLoop();
            return tilt;
        }

        Vec TiltLoop(Vec way, Vec velocity)
        {
            Vec asked = (way * P["tilt_p"] + waySum * P["tilt_i"] - velocity * P["tilt_d"]) * 0.2;
            Vec allowed = asked.Clipped(P["max_pos_x"], P["max_pos_y"]);
            waySum = Integrate(waySum, way, asked - allowed);
            return allowed;
        }

        void BalanceLoop()
        {
            Vec gap = wanted - tilt;
            Vec asked = (gap * P["balance_p"] + gapSum * P["balance_i"]) * 4 - tiltRate * (14 + 4 * P["balance_d"]);
            Vec acceleration = asked.Clipped(P["max_accel_x"], P["max_accel_y"]);
            gapSum = Integrate(gapSum, gap, asked - acceleration);
            Vec moved = (tilt + (tiltRate + acceleration * Dt) * Dt).Clipped(P["max_pos_x"], P["max_pos_y"]);
            tiltRate = (moved - tilt) * Rate;
            tilt = moved;
        }

        // An axis stops summing while the sum would drive its output further past the limit.
        static Vec Integrate(Vec total, Vec error, Vec excess) =>
            total * (1 - Dt) + new Vec(error.X * excess.X > 0 ? 0 : error.X, error.Y * excess.Y > 0 ? 0 : error.Y) * Dt;
    }
