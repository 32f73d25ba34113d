// Logs a run, of a person or of a clone, as a file that `bclone calibrate` and `bclone fit` read.
// It needs no other file, and no engine.
//
//     var log = new Bclone.RunLog(levelName, playerCode);
//     log.Add(x, y, tiltX, tiltY, seconds);
//     log.Save(folder, log.Outcome);
//
// Positions are in metres from the board's centre, with x to the right and y away from the player.
// Tilt runs from -1 to 1, and positive tilt rolls the ball towards positive x or y.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Text;
using System.Text.RegularExpressions;

namespace Bclone
{
    public sealed class RunLog
    {
        sealed class Sheet
        {
            public double Cell, TimeLimit;
            public string Notes;
            public string[] Grid;
        }

        static readonly Dictionary<string, Sheet> Levels = new Dictionary<string, Sheet> {
{% for level in levels %}
            [{{ level.name | text }}] = new Sheet {
                Cell = {{ level.cell }},
                TimeLimit = {{ level.time_limit }},
                Notes = {{ level.notes | text }},
                Grid = new[] {
{% for row in level.grid %}
                    "{{ row }}",
{% endfor %}
                },
            },
{% endfor %}
        };

        readonly Sheet level;
        readonly string player;
        readonly List<string> rows = new List<string>();
        double time;

        /// <summary>By bclone's rules: "won", "fell", "timeout", or "" while the run goes on.</summary>
        public string Outcome { get; private set; } = "";

        /// <summary>The player is a code, and "{{ simulated }}" for a clone.</summary>
        public RunLog(string levelName, string playerCode)
        {
            if (!Levels.TryGetValue(levelName, out level))
                throw new ArgumentException("The logger has no level '" + levelName + "'. Embed again with that level.");
            player = OneCell(playerCode);
        }

        /// <summary>The width of the level's cells in metres.</summary>
        public double Cell => level.Cell;

        // Text must start no new line, and no new cell in a spreadsheet.
        static string OneCell(string text) => Regex.Replace(text ?? "", @"[\x00-\x1f,;|]", " ");

        static string Spelt(string ending) => (ending ?? "").Trim().ToLowerInvariant();

        public static bool IsEnding(string ending) => Array.IndexOf(new[] { "won", "fell", "timeout", "" }, Spelt(ending)) >= 0;

        /// <summary>The ending as bclone spells it. For an unknown one, that is the outcome by bclone's rules.</summary>
        public string KnownEnding(string ending) => IsEnding(ending) ? Spelt(ending) : Outcome;

        /// <summary>Where the ball is, and the tilt for the next step.</summary>
        public void Add(double x, double y, double tiltX, double tiltY, double seconds)
        {
            if (!(seconds > 0)) return;
            rows.Add(string.Format(CultureInfo.InvariantCulture, "{0:R},{1:R},{2:R},{3:R},{4:R}", time, x, y, tiltX, tiltY));
            time += seconds;
            char under = level.Grid[Place(-y, level.Grid.Length)][Place(x, level.Grid[0].Length)];
            Outcome = under == 'G' ? "won" : under == 'O' ? "fell" : time > level.TimeLimit ? "timeout" : "";
        }

        int Place(double metres, int cells) => (int)Math.Min(Math.Max(cells / 2.0 + metres / level.Cell, 0), cells - 1);

        /// <summary>Writes the run to a new file, and gives its path. An empty ending means broken off.</summary>
        public string Save(string folder, string ending)
        {
            if (rows.Count < 2) throw new ArgumentException("A run needs two rows or more.");
            string known = KnownEnding(ending);
            string notes = level.Notes + (player == "" ? "" : "# player: " + player + "\n");
            notes += "# outcome: " + (known == "" ? "stopped" : known) + "\n";
            if (known != ending) notes += "# ending_given: " + OneCell(ending) + "\n";
            byte[] bytes = Encoding.UTF8.GetBytes(notes + "t,x,y,tilt_x,tilt_y\n" + string.Join("\n", rows) + "\n");
            Directory.CreateDirectory(folder);
            for (int number = 1; ; number++)
            {
                string path = Path.Combine(folder, "run-" + number.ToString("D4", CultureInfo.InvariantCulture) + ".csv");
                if (File.Exists(path)) continue;
                FileStream file;
                // Another game that shares the folder may take the name first.
                try { file = new FileStream(path, FileMode.CreateNew); }
                catch (IOException) when (File.Exists(path)) { continue; }
                using (file) file.Write(bytes, 0, bytes.Length);
                return path;
            }
        }
    }
}
