// A clone of a player, with its routes through some levels. It needs no other file, and no engine.
//
//     var clone = new Bclone.Clone(levelName, seed);
//     Bclone.Vec tilt = clone.Step(new Bclone.Vec(x, y), new Bclone.Vec(speedX, speedY), seconds);
//
// Positions are in metres from the board's centre, with x to the right and y away from the player.
// Tilt runs from -1 to 1, and positive tilt rolls the ball towards positive x or y.
using System;
using System.Collections.Generic;
using System.Globalization;
using Params = System.Collections.Generic.Dictionary<string, double>;

namespace Bclone
{
    /// <summary>One run.</summary>
    public sealed class Clone
    {
        public const string Player = {{ player | text }};
        const double Instant = 1e-9;

        readonly Model model;
        int ticks;
        double time;
        Vec tilt;

        /// <summary>The seed chooses one of the draws, and all of its luck.</summary>
        public Clone(string levelName, long seed)
        {
            Level level;
            if (!Data.Levels.TryGetValue(levelName, out level))
                throw new ArgumentException("The clone has no level '" + levelName + "'. Embed it again with that level.");
            int count = Data.Draws.Length, number = (int)((seed % count + count) % count);
            Draw draw = Data.Draws[number];
            model = draw.Create();
            for (int index = 0; index < draw.Names.Length; index++)
                model.P[draw.Names[index]] = draw.Numbers[index];
            model.Course = new Course(level, level.Courses[number], Dice.Uniform(seed, -3) < draw.Wander);
            model.Seed = seed;
        }

        /// <summary>The tilt for the next step: the mean of what the model does at its own moments within it.</summary>
        public Vec Step(Vec position, Vec velocity, double seconds)
        {
            double total = position.X + position.Y + velocity.X + velocity.Y + seconds;
            if (double.IsNaN(total) || double.IsInfinity(total))
                throw new ArgumentException("The clone needs finite numbers.");
            if (seconds <= Instant) return tilt;
            if (ticks == 0) model.Begin(position, velocity);
            Vec mean = tilt;
            for (; ticks * Model.Dt < time + seconds - Instant; ticks++)
            {
                double wait = ticks * Model.Dt - time;
                if (wait < Instant) wait = 0;
                Vec next = model.Step(position + velocity * wait, ticks).Clipped(1, 1);
                mean += (next - tilt) * (1 - wait / seconds);
                tilt = next;
            }
            time += seconds;
            return mean;
        }
    }

    abstract class Model
    {
        // The models think 50 times a second, whatever the engine's rate.
        public const double Rate = 50, Dt = 1 / Rate;

        public readonly Params P = new Params();
        public Course Course;
        public long Seed;

        public abstract void Begin(Vec position, Vec velocity);
        public abstract Vec Step(Vec position, int tick);
    }
{% for model in parameters %}

{% include model | lower ~ ".cs" %}
{% endfor %}

    // A level as one draw sees it. Cells are numbered row by row, with a ring of one cell around the level.
    sealed class Course
    {
        public readonly double CellSize, Drag;
        public readonly int Columns;
        readonly double left, top, rampLean;
        readonly int fineness, rows;
        readonly int[] open, holes, walls, route, ramps;

        public Course(Level level, int[] course, bool wanders)
        {
            CellSize = level.Cell;
            Drag = level.Drag;
            left = level.Left;
            top = level.Top;
            rampLean = level.RampLean;
            ramps = Unpack(level.Ramps);
            fineness = course[0];
            rows = level.Rows * fineness;
            Columns = level.Columns * fineness;
            open = Unpack(course[1]);
            holes = Unpack(course[2]);
            walls = Unpack(course[3]);
            route = Unpack(course[wanders ? 5 : 4]);
        }

        static int[] Unpack(int table)
        {
            var numbers = new List<int>();
            foreach (string word in Data.Tables[table].Split(new char[0], StringSplitOptions.RemoveEmptyEntries))
            {
                int[] parts = Array.ConvertAll(word.Split('*'), part => int.Parse(part, CultureInfo.InvariantCulture));
                for (int copy = 0; copy < (parts.Length > 1 ? parts[1] : 1); copy++) numbers.Add(parts[0]);
            }
            return numbers.ToArray();
        }

        // Anything further out counts as the cell that is `margin` cells inside the edge.
        public int CellAt(Vec position, int margin = 0)
        {
            double row = Vec.Between((top - position.Y) * (1 / CellSize) * fineness, margin, rows - 1 - margin);
            double column = Vec.Between((position.X - left) * (1 / CellSize) * fineness, margin, Columns - 1 - margin);
            return (int)row * Columns + (int)column;
        }

        public Vec Centre(int cell)
        {
            double size = CellSize / fineness;
            return new Vec(left + (cell % Columns + 0.5) * size, top - (cell / Columns + 0.5) * size);
        }

        public bool IsOpen(int cell) => open[cell] != 0;

        // The cell to head for from this one. A goal, or a cell with no way, leads to itself.
        public int Onward(int cell) => cell + route[cell];

        // From a cell's centre to the nearest edge, in the level's cells.
        public double HoleGap(int cell) => (Math.Sqrt(holes[cell]) - 0.5) / fineness;
        public double WallGap(int cell) => (Math.Sqrt(walls[cell]) - 0.5) / fineness;

        // Whether the ball is on a ramp, or about to enter one, and its way does not lead down it. If so, the lean for it.
        public bool Climbs(Vec position, Vec way, out Vec lean)
        {
            Vec heading = way * (1 / (way.Length + 1e-9)), uphill = Uphill(position);
            if (uphill.Length == 0) uphill = Uphill(position + heading * ({{ climbing.sight_cells }} * CellSize));
            lean = uphill * (rampLean + {{ climbing.extra_lean }});
            return uphill.Length > 0 && uphill.Dot(heading) > {{ climbing.downhill }};
        }

        // A ramp's digit lies uphill of the 5 on a number pad.
        Vec Uphill(Vec position)
        {
            int across = Columns / fineness;
            int row = (int)Vec.Between((top - position.Y) * (1 / CellSize), 0, rows / fineness - 1);
            int digit = ramps[row * across + (int)Vec.Between((position.X - left) * (1 / CellSize), 0, across - 1)];
            var towards = new Vec((digit - 1) % 3 - 1, (digit - 1) / 3 - 1);
            return digit == 0 ? new Vec() : towards * (1 / towards.Length);
        }

        // Turns the heading into a wall that runs alongside it.
        public Vec LeanOnWall(Vec position, Vec heading, Params p)
        {
            if (p["use_walls"] <= 0) return heading;
            int cell = CellAt(position);
            bool across = Math.Abs(heading.X) > Math.Abs(heading.Y);
            Vec inwards = across ? new Vec(0, -1) : new Vec(1, 0);
            bool ahead = IsWallBeside(cell, across, 1), behind = IsWallBeside(cell, across, -1);
            if (behind && (!ahead || (position - Centre(cell)).Dot(inwards) < 0)) inwards *= -1;
            if ((ahead || behind) && Math.Abs(heading.Dot(inwards)) < 0.42 * heading.Length)
                return heading + inwards * (Math.Tan(p["leaning_angle"] * Math.PI / 180) * heading.Length);
            return heading;
        }

        bool IsWallBeside(int cell, bool inColumn, int side)
        {
            int beside = cell + side * (inColumn ? Columns : 1), column = cell % Columns + (inColumn ? 0 : side);
            return beside >= 0 && beside < walls.Length && column >= 0 && column < Columns && walls[beside] == 0;
        }
    }

    public struct Vec
    {
        public readonly double X, Y;

        public Vec(double x, double y) { X = x; Y = y; }

        public static Vec operator +(Vec a, Vec b) => new Vec(a.X + b.X, a.Y + b.Y);
        public static Vec operator -(Vec a, Vec b) => new Vec(a.X - b.X, a.Y - b.Y);
        public static Vec operator *(Vec a, double factor) => new Vec(a.X * factor, a.Y * factor);

        internal double Length => Math.Sqrt(Dot(this));
        internal double Dot(Vec other) => X * other.X + Y * other.Y;
        internal Vec Towards(Vec other, double share) => this + (other - this) * share;
        internal Vec Turned(Vec turn) => new Vec(X * turn.X - Y * turn.Y, X * turn.Y + Y * turn.X);
        internal Vec Shortened(double longest) => Dot(this) > longest * longest ? this * (longest / Length) : this;
        internal Vec Clipped(double x, double y) => new Vec(Between(X, -x, x), Between(Y, -y, y));
        internal static double Between(double value, double low, double high) => Math.Min(Math.Max(value, low), high);
    }

    // SplitMix64 (Steele, Lea and Flood 2014): random numbers from a seed and a place in its stream.
    static class Dice
    {
        public static long Branch(long seed, long index)
        {
            unchecked
            {
                ulong bits = (ulong)seed + (ulong)(index + 1) * 0x9E3779B97F4A7C15;
                bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
                bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
                return (long)(bits ^ (bits >> 31));
            }
        }

        public static double Uniform(long seed, long index) =>
            ((Branch(seed, index) >> 11) & ((1L << 53) - 1)) / (double)(1L << 53);

        // Each part has mean 0 and variance 1.
        public static Vec Jitter(long seed, long index)
        {
            long bits = Branch(seed, index);
            long x = (bits & 0xFFFF) - ((bits >> 16) & 0xFFFF), y = ((bits >> 32) & 0xFFFF) - ((bits >> 48) & 0xFFFF);
            return new Vec(x, y) * (Math.Sqrt(6) / 65536);
        }
    }

    sealed class Draw
    {
        public Func<Model> Create;
        public string[] Names;
        public double[] Numbers;
        // The chance of taking the other route.
        public double Wander;
    }

    sealed class Level
    {
        public int Rows, Columns;
        public double Cell, Left, Top, Drag, RampLean;
        // The table of each cell's ramp.
        public int Ramps;
        // Each draw's fineness, and then its tables: open cells, holes, walls, usual route, other route.
        public int[][] Courses;
    }

    static class Data
    {
{% for model, names in parameters.items() %}
        static readonly string[] {{ model }}Names = {
{{ names | map("text") | listed(" " * 12) }}
        };

{% endfor %}
        // Equally likely versions of the player.
        public static readonly Draw[] Draws = {
{% for draw in draws %}
            new Draw { Create = () => new {{ draw.model }}(), Names = {{ draw.model }}Names, Wander = {{ draw.wander }}, Numbers = new[] {
{{ draw.numbers | listed(" " * 16) }}
            } },
{% endfor %}
        };

        public static readonly Dictionary<string, Level> Levels = new Dictionary<string, Level> {
{% for level in levels %}
            [{{ level.name | text }}] = new Level {
                Rows = {{ level.rows }}, Columns = {{ level.columns }}, Cell = {{ level.cell }},
                Left = {{ level.left }}, Top = {{ level.top }}, Drag = {{ level.drag }},
                RampLean = {{ level.ramp_lean }}, Ramps = {{ level.ramps }},
                Courses = new[] {
{% for courses in level.courses | batch(3) %}
                   {% for course in courses %} new[] { {{ course | join(", ") }} },{% endfor +%}
{% endfor %}
                },
            },
{% endfor %}
        };

        // One number a cell, where 0*5 stands for five zeros. Holes and walls are squared distances, and routes are strides.
        public static readonly string[] Tables = {
{% for table in tables %}
            @"{{ table }}",
{% endfor %}
        };
    }
}
