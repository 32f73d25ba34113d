// Joins the clone and the logger to a Unity scene. Put this on an object, choose its board and its ball, and then:
//
//     player.Begin();               // whenever the ball is at the start
//     tilt = player.Step(tilt);     // in FixedUpdate, between reading the input and using it
using UnityEngine;

public class BclonePlayer : MonoBehaviour
{
    // At the board's centre, with y up and z away from the player.
    public Transform board;
    public Rigidbody ball;
    public string level = {{ levels[0].name | text }};
    // The width of one of the level's cells in your world. While it is 0, unitsPerMetre gives the scale.
    public float unitsPerCell;
    public float unitsPerMetre = 1;
    // Turn this off to log a person.
    public bool clonePlays = true;
    public string playerCode = "";
    // It grows by one with each run.
    public long seed;
    // Inside Application.persistentDataPath, unless it is a whole path.
    public string folder = "runs";

    // Gives the outcome and the log's path.
    public event System.Action<string, string> Finished;

    Bclone.Clone clone;
    Bclone.RunLog log;

    public void Begin()
    {
        clone = clonePlays ? new Bclone.Clone(level, seed++) : null;
        log = new Bclone.RunLog(level, clonePlays ? "{{ simulated }}" : playerCode);
    }

    // Takes the person's tilt, and gives the tilt to use.
    public Vector2 Step(Vector2 tilt)
    {
        if (log == null) return tilt;
        Bclone.Vec place = OnBoard(ball.position - board.position);
        if (clone != null)
        {
#if UNITY_6000_0_OR_NEWER
            Bclone.Vec chosen = clone.Step(place, OnBoard(ball.linearVelocity), Time.deltaTime);
#else
            Bclone.Vec chosen = clone.Step(place, OnBoard(ball.velocity), Time.deltaTime);
#endif
            tilt = new Vector2((float)chosen.X, (float)chosen.Y);
        }
        log.Add(place.X, place.Y, tilt.x, tilt.y, Time.deltaTime);
        if (log.Outcome != "") Finish(log.Outcome);
        return tilt;
    }

    // Call this if your game ends a run by its own rules.
    public void Finish(string outcome)
    {
        if (log == null) return;
        Bclone.RunLog done = log;
        log = null;
        if (!Bclone.RunLog.IsEnding(outcome))
            Debug.LogError("The ending '" + outcome + "' is none of won, fell and timeout. The run is saved all the same.");
        string path = done.Save(System.IO.Path.Combine(Application.persistentDataPath, folder), outcome);
        Finished?.Invoke(done.KnownEnding(outcome), path);
    }

    // Only the board's rotation is undone. InverseTransformPoint would also divide by its scale.
    Bclone.Vec OnBoard(Vector3 vector) =>
        new Bclone.Vec(Vector3.Dot(vector, board.right), Vector3.Dot(vector, board.forward))
        * (unitsPerCell > 0 ? log.Cell / unitsPerCell : 1.0 / unitsPerMetre);
}
