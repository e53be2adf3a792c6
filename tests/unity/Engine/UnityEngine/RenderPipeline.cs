// Checked against UnityCsReference 6000.0 to 6000.7, Runtime/Export/{Graphics,RenderPipeline}.
using System;
using System.Collections.Generic;
using StandIn;

namespace UnityEngine.Rendering;

public enum GraphicsDeviceType
{
    Direct3D11 = 2,
    OpenGLES3 = 11,
    Metal = 16,
    OpenGLCore = 17,
    Direct3D12 = 18,
    Vulkan = 21,
}

public enum TextureDimension { None = 0, Tex2D = 2, Tex2DArray = 5 }

public struct RenderTargetIdentifier;

public struct ScriptableRenderContext;

public abstract class RenderPipelineAsset : ScriptableObject;

public abstract class RenderPipeline
{
    protected static void BeginContextRendering(ScriptableRenderContext context, List<Camera> cameras) =>
        RenderPipelineManager.Raise(true, cameras);

    protected static void EndContextRendering(ScriptableRenderContext context, List<Camera> cameras) =>
        RenderPipelineManager.Raise(false, cameras);

    protected static void BeginCameraRendering(ScriptableRenderContext context, Camera camera) =>
        RenderPipelineManager.Raise(true, camera);

    protected static void EndCameraRendering(ScriptableRenderContext context, Camera camera) =>
        RenderPipelineManager.Raise(false, camera);
}

public static class RenderPipelineManager
{
    public static event Action<ScriptableRenderContext, List<Camera>> beginContextRendering, endContextRendering;
    public static event Action<ScriptableRenderContext, Camera> beginCameraRendering, endCameraRendering;
    public static event Action activeRenderPipelineDisposed;

    public static RenderPipeline currentPipeline { get; internal set; }

    internal static void RaiseDisposed() => activeRenderPipelineDisposed?.Invoke();

    internal static void Raise(bool begins, List<Camera> cameras)
    {
        using var scope = Heap.Script();
        (begins ? beginContextRendering : endContextRendering)?.Invoke(default, cameras);
    }

    internal static void Raise(bool begins, Camera camera)
    {
        using var scope = Heap.Script();
        (begins ? beginCameraRendering : endCameraRendering)?.Invoke(default, camera);
    }
}

public interface IRenderPipelineGraphicsSettings;

public sealed class GraphicsSettings : Object
{
    public static RenderPipelineAsset currentRenderPipeline { get; internal set; }

    public static T GetRenderPipelineSettings<T>() where T : class, IRenderPipelineGraphicsSettings
    {
        using var scope = Heap.Engine();
        return Activator.CreateInstance<T>();
    }

    public static bool TryGetRenderPipelineSettings<T>(out T settings)
        where T : class, IRenderPipelineGraphicsSettings => (settings = GetRenderPipelineSettings<T>()) != null;
}
