// A ball with no walls, on a board that is moved and turned by a right angle, where numbers have a decimal comma.
using System.Globalization;
using UnityEngine;

static class Game
{
    static void Main()
    {
        var culture = new CultureInfo("de-DE");
        culture.NumberFormat.NegativeSign = "\u2212";
        CultureInfo.CurrentCulture = culture;
        var board = new Transform { position = new Vector3(5, 1, 7), right = new Vector3(0, 0, -1), forward = new Vector3(1, 0, 0) };
        var player = new BclonePlayer { board = board, ball = new Rigidbody(), unitsPerMetre = 10, playerCode = "P1\n# level: x,=1" };
        bool playing = false;
        player.Finished += (outcome, path) => playing = false;
        for (int run = 0; run < 5; run++)
        {
            float x = -0.75f, y = 0.75f, speedX = 0, speedY = 0, dt = Time.deltaTime;
            player.clonePlays = run < 4;
            player.unitsPerCell = run % 2 * 5;
            player.Begin();
            for (playing = true; playing;)
            {
                player.ball.position = new Vector3(5 + 10 * y, 1.3f, 7 - 10 * x);
#if UNITY_6000_0_OR_NEWER
                player.ball.linearVelocity = new Vector3(10 * speedY, 0, -10 * speedX);
#else
                player.ball.velocity = new Vector3(10 * speedY, 0, -10 * speedX);
#endif
                Vector2 tilt = player.Step(new Vector2(0.2f, 0));
                speedX += (1.5f * tilt.x - 2.5f * speedX) * dt;
                speedY += (1.5f * tilt.y - 2.5f * speedY) * dt;
                x += speedX * dt;
                y += speedY * dt;
            }
        }
        player.folder = "mistyped";
        player.ball.position = new Vector3(12.5f, 1.3f, 14.5f);
        foreach (string ending in new[] { "Won ", "victory\n# level: x" })
        {
            player.Begin();
            for (int step = 0; step < 30; step++) player.Step(new Vector2(0.2f, 0));
            player.Finish(ending);
        }
        System.IO.File.WriteAllText("player.txt", Bclone.Clone.Player);
    }
}
