// Not Unity: only as much of its interface as the scene's script uses, so that the script can be compiled and run.
namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) { this.x = x; this.y = y; }
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static Vector3 operator -(Vector3 a, Vector3 b) => new Vector3(a.x - b.x, a.y - b.y, a.z - b.z);
        public static float Dot(Vector3 a, Vector3 b) => a.x * b.x + a.y * b.y + a.z * b.z;
    }

    public class MonoBehaviour { }
    public class Transform { public Vector3 position, right, forward; }
#if UNITY_6000_0_OR_NEWER
    public class Rigidbody { public Vector3 position, linearVelocity; }
#else
    public class Rigidbody { public Vector3 position, velocity; }
#endif
    public static class Debug { public static void LogError(object said) => System.Console.WriteLine(said); }
    public static class Time { public static float deltaTime = 1f / 60; }
    public static class Application { public static string persistentDataPath = "."; }
}
