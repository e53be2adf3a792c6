// Checked against URP 17.0, 17.3 and 17.5: Data/UniversalRenderPipelineAsset.cs, ScriptableRendererData.cs,
// Settings/RenderGraphSettings.cs, UniversalAdditionalCameraData.cs and Overrides. Other versions are not confirmed.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using StandIn;

[assembly: InternalsVisibleTo("Vernier.Tests")]

namespace UnityEngine.Rendering.Universal;

public enum Downsampling { None, _2xBilinear, _4xBox, _4xBilinear }

#if ENABLE_UPSCALER_FRAMEWORK && UNITY_6000_5_OR_NEWER
[Obsolete("Assets name their upscaler.")]
#endif
public enum UpscalingFilterSelection
{
    Auto,
    Linear,
    Point,
    FSR,
    STP,
#if ENABLE_UPSCALER_FRAMEWORK && !UNITY_6000_5_OR_NEWER
    IUpscaler,
#endif
}

public class UniversalRenderPipelineAsset : RenderPipelineAsset
{
    internal ScriptableRendererData[] RendererData = [];
    internal ScriptableRenderer[] Renderers = [];

    public float renderScale { get; set => field = Math.Clamp(value, 0.1f, 2); } = 1;
    public int msaaSampleCount { get; set; } = 1;
    public bool supportsHDR { get; set; } = true;
    public bool supportsCameraDepthTexture { get; set; }
    public bool supportsCameraOpaqueTexture { get; set; }
    public Downsampling opaqueDownsampling { get; internal set; } = Downsampling._2xBilinear;
    public bool allowPostProcessAlphaOutput { get; internal set; }
    public ReadOnlySpan<ScriptableRendererData> rendererDataList => RendererData;
    public ReadOnlySpan<ScriptableRenderer> renderers => Renderers;
    public ScriptableRenderer scriptableRenderer => Renderers[0];

#if ENABLE_UPSCALER_FRAMEWORK && UNITY_6000_5_OR_NEWER
    [Obsolete("Assets name their upscaler.")]
#endif
    public UpscalingFilterSelection upscalingFilter { get; set; }

#if UNITY_6000_3_OR_NEWER
    public string upscalerName { get; internal set; } = "";
#endif
#if ENABLE_UPSCALER_FRAMEWORK && UNITY_6000_5_OR_NEWER
    public List<UpscalerOptions> upscalerOptions { get; } = [];
#endif
}

public abstract class ScriptableRendererData : ScriptableObject
{
    public List<ScriptableRendererFeature> rendererFeatures { get; } = [];
}

public class UniversalRendererData : ScriptableRendererData
{
#if UNITY_6000_5_OR_NEWER
    public bool tileOnlyMode { get; set; }
#endif
}

#if UNITY_6000_4_OR_NEWER
[Obsolete("Compatibility Mode is gone.")]
#endif
public class RenderGraphSettings : IRenderPipelineGraphicsSettings
{
    public bool enableRenderCompatibilityMode => Platform.Current.CompatibilityMode;
}

public enum CameraRenderType { Base, Overlay }

public enum AntialiasingMode
{
    None,
    FastApproximateAntialiasing,
    SubpixelMorphologicalAntiAliasing,
    TemporalAntiAliasing,
}

public class UniversalAdditionalCameraData : MonoBehaviour
{
    internal readonly List<Camera> Stack = [];
    internal int RendererIndex;
    internal bool ResetsHistory;
    internal Vector2Int TaaSize;

    /// <summary>As the GPU gets them, without URP's own jitter.</summary>
    internal (Matrix4x4 Current, Matrix4x4 Previous)? MotionMatrices;

    public CameraRenderType renderType { get; set; }
    public AntialiasingMode antialiasing { get; set; }
    public bool renderPostProcessing { get; set; }
    public bool allowXRRendering { get; set; } = true;
    public bool clearDepth { get; internal set; } = true;
    public bool requiresColorTexture => UniversalRenderPipeline.asset.supportsCameraOpaqueTexture;
    public ScriptableRenderer scriptableRenderer => UniversalRenderPipeline.asset.renderers[RendererIndex];

    public List<Camera> cameraStack =>
        renderType == CameraRenderType.Base ? Stack : throw new Misuse("An overlay has no stack.");

    /// <summary>It is false again before any pass of the camera is recorded.</summary>
    public bool resetHistory
    {
        get => ResetsHistory;
        set => (ResetsHistory, MotionMatrices) = (ResetsHistory || value, null);
    }
}

public sealed class ColorAdjustments : VolumeComponent
{
    public FloatParameter postExposure = new();
}

public sealed class DepthOfField : VolumeComponent
{
    internal bool IsOn;

    public bool IsActive() => IsOn;
}

public sealed class LensDistortion : VolumeComponent
{
    internal bool IsOn;

    public bool IsActive() => IsOn;
}

public sealed class PaniniProjection : VolumeComponent
{
    public bool IsActive() => false;
}
