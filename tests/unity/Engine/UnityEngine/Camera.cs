// Checked against UnityCsReference 6000.0 to 6000.7, Runtime/Export/Camera and
// Runtime/Export/Graphics/Graphics.bindings.cs. That a matrix, once set, no longer follows the lens is from the
// scripting reference.
using StandIn;

namespace UnityEngine;

[System.Flags]
public enum CameraType { Game = 1, SceneView = 2, Preview = 4, VR = 8, Reflection = 16 }

public sealed class Camera : Behaviour
{
    Matrix4x4? _projection;

    public static Camera main => Alive.Find(each => each is Camera { enabled: true }) as Camera;

    public CameraType cameraType { get; set; } = CameraType.Game;
    public RenderTexture targetTexture { get; set; }
    public Rect rect { get; set; } = new(0, 0, 1, 1);
    public bool allowHDR { get; set; } = true;
    public bool allowMSAA { get; set; } = true;
    public bool allowDynamicResolution { get; set; }
    public bool orthographic { get; set; }
    public float orthographicSize { get; set; } = 5;
    public float fieldOfView { get; set; } = 60;
    public float nearClipPlane { get; set; } = 0.3f;
    public float farClipPlane { get; set; } = 1000;
    public Matrix4x4 worldToCameraMatrix { get; set; } = Matrix4x4.Scale(new(1, 1, -1));

    public float aspect => (float)pixelWidth / pixelHeight;
    public int pixelWidth => (int)pixelRect.width;
    public int pixelHeight => (int)pixelRect.height;

    public Rect pixelRect
    {
        get
        {
            RequireAlive();
            RenderTexture target = targetTexture ? targetTexture : Platform.Current.BackBuffer;
            return new(rect.x * target.width, rect.y * target.height, rect.width * target.width,
                rect.height * target.height);
        }
    }

    public Matrix4x4 projectionMatrix { get => _projection ?? Lens; set => _projection = value; }

    public void ResetProjectionMatrix() => _projection = null;

    Matrix4x4 Lens => orthographic
        ? Matrix4x4.Scale(
            new(1 / (orthographicSize * aspect), 1 / orthographicSize, 2 / (nearClipPlane - farClipPlane)))
            * Matrix4x4.Translate(new(0, 0, (nearClipPlane + farClipPlane) / 2))
        : Matrix4x4.Perspective(fieldOfView, aspect, nearClipPlane, farClipPlane);
}

public sealed class GL
{
    /// <summary>Except on OpenGL, depth then runs from 1 down to 0, and a texture is drawn upside down.</summary>
    public static Matrix4x4 GetGPUProjectionMatrix(Matrix4x4 proj, bool renderIntoTexture) => Platform.Current.IsOpenGL
        ? proj
        : Matrix4x4.Translate(new(0, 0, 0.5f)) * Matrix4x4.Scale(new(1, renderIntoTexture ? -1 : 1, -0.5f)) * proj;
}
