using UnityEngine;

namespace StandIn;

/// <summary>Where a ray ends, and where that point was in the last frame.</summary>
record struct Hit(Vector3 Position, Vector3 PreviousPosition, Color Color);

record struct Ray(Vector3 Origin, Vector3 Direction)
{
    /// <summary>
    /// Through the centre of each pixel, with the bottom row first. The projection is in OpenGL's convention.
    /// </summary>
    public static Ray[] ThroughPixels(Matrix4x4 view, Matrix4x4 projection, int width, int height)
    {
        (Matrix4x4 toView, Matrix4x4 toWorld) = (projection.inverse, view.inverse);
        var rays = new Ray[width * height];
        for (int index = 0; index < rays.Length; index++)
        {
            (float x, float y) = ((index % width + 0.5f) / width * 2 - 1, (index / width + 0.5f) / height * 2 - 1);
            Vector3 near = toWorld.MultiplyPoint(toView.MultiplyPoint(new(x, y, -1)));
            rays[index] = new(near, toWorld.MultiplyPoint(toView.MultiplyPoint(new(x, y, 0.9f))) - near);
        }
        return rays;
    }
}

/// <summary>What cameras see. The stand-in draws it on the CPU.</summary>
interface IScene
{
    Hit? Opaque(Camera camera, Ray ray);
    Color Transparent(Camera camera, Ray ray, Color behind);
    Color OverlayUi(int x, int y, Color behind);
}
