// Checked against URP 17.0, 17.3 and 17.5: ScriptableRenderer{,Feature}.cs and Passes/ScriptableRenderPass.cs.
// Other versions are not confirmed.
using System;
using System.Collections.Generic;
using UnityEngine.Rendering.RenderGraphModule;

namespace UnityEngine.Rendering.Universal;

[Flags]
public enum ScriptableRenderPassInput { None = 0, Depth = 1, Normal = 2, Color = 4, Motion = 8 }

public enum RenderPassEvent
{
    BeforeRendering = 0,
    BeforeRenderingShadows = 50,
    AfterRenderingShadows = 100,
    BeforeRenderingPrePasses = 150,
    AfterRenderingPrePasses = 200,
    BeforeRenderingGbuffer = 210,
    BeforeRenderingOpaques = 250,
    AfterRenderingOpaques = 300,
    BeforeRenderingSkybox = 350,
    AfterRenderingSkybox = 400,
    BeforeRenderingTransparents = 450,
    AfterRenderingTransparents = 500,
    BeforeRenderingPostProcessing = 550,
    AfterRenderingPostProcessing = 600,
    AfterRendering = 1000,
}

public abstract class ScriptableRenderPass : IRenderGraphRecorder
{
    public ScriptableRenderPass() => profilingSampler = new(GetType().Name);

    public RenderPassEvent renderPassEvent { get; set; } = RenderPassEvent.AfterRenderingOpaques;
    public ScriptableRenderPassInput input { get; private set; }
    public bool requiresIntermediateTexture { get; set; }

#if ENABLE_PROFILER
    protected internal ProfilingSampler profilingSampler { get; set; }
#else
    protected internal ProfilingSampler profilingSampler { get => null; set { } }
#endif

    public void ConfigureInput(ScriptableRenderPassInput passInput) => input = passInput;

    public virtual void RecordRenderGraph(RenderGraph renderGraph, ContextContainer frameData) =>
        Debug.LogWarning("A pass records nothing.");
}

[AttributeUsage(AttributeTargets.Class)]
public class DisallowMultipleRendererFeature(string customTitle = null) : Attribute
{
    public string customTitle { get; } = customTitle;
}

/// <summary>Create may be called again without Dispose, as it is on each edit in the inspector.</summary>
public abstract class ScriptableRendererFeature : ScriptableObject, IDisposable
{
    public bool isActive { get; private set; } = true;

    public abstract void Create();
    public abstract void AddRenderPasses(ScriptableRenderer renderer, ref RenderingData renderingData);
    public virtual void OnCameraPreCull(ScriptableRenderer renderer, in CameraData cameraData) { }
    public void SetActive(bool active) => isActive = active;
    public void Dispose() => Dispose(true);
    protected virtual void Dispose(bool disposing) { }

    void OnEnable() => OnValidate();

    void OnValidate()
    {
        if (RenderPipelineManager.currentPipeline is UniversalRenderPipeline)
        {
            Create();
        }
    }
}

public abstract class ScriptableRenderer
{
    public class RenderingFeatures
    {
        public bool msaa { get; set; } = true;
    }

    internal List<ScriptableRendererFeature> Features { get; init; }

    /// <summary>Emptied after each camera.</summary>
    internal List<ScriptableRenderPass> Queue { get; } = new(32);

    public RenderingFeatures supportedRenderingFeatures { get; set; } = new();

    public void EnqueuePass(ScriptableRenderPass pass) => Queue.Add(pass);
}

public sealed class UniversalRenderer : ScriptableRenderer;
