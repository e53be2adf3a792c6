// Checked against Core RP's Upscaling/{IUpscaler,IUpscalerOptions,Upscaling}.cs of 17.3, 17.5 and two later states.
// Not confirmed: that 6.4 has the shape of 6.3, and which later states 6.6 and 6.7 shipped with. The source changed
// between the coming of contexts and that of ids, so 6.6 is given only what all those states share.
#if ENABLE_UPSCALER_FRAMEWORK
using System;
using System.Collections.Generic;
using UnityEngine.Rendering.RenderGraphModule;

namespace UnityEngine.Rendering;

public interface IUpscaler : IRenderGraphRecorder
{
#if UNITY_6000_5_OR_NEWER
    bool isTemporal { get; }
    bool supportsSharpening { get; }
#endif
}

public abstract class AbstractUpscaler : IUpscaler
{
#if UNITY_6000_5_OR_NEWER
    public abstract string name { get; }
    public abstract bool isTemporal { get; }
    public abstract bool supportsSharpening { get; }
#else
    public abstract string GetName();
    public abstract bool IsTemporalUpscaler();
    public virtual UpscalerOptions GetOptions() => null;
    public virtual bool IsSupportedXR() => false;
#endif

#if UNITY_6000_5_OR_NEWER && !UNITY_6000_6_OR_NEWER
    public virtual UpscalerOptions options => null;
    public virtual bool supportsXR => false;
#endif

#if UNITY_6000_6_OR_NEWER
    public virtual IUpscalerContext CreateContext(UpscalerOptions options, Vector2Int displayResolution) => null;

    public virtual void CalculateJitter(int frameIndex, float upscaleRatio, out Vector2 jitter,
        out bool allowScaling) =>
        (jitter, allowScaling) = (new(0.25f, -0.25f), false);
#else
    public virtual void NegotiatePreUpscaleResolution(ref Vector2Int preUpscaleResolution,
        Vector2Int postUpscaleResolution) { }

    public virtual void CalculateJitter(int frameIndex, out Vector2 jitter, out bool allowScaling) =>
        (jitter, allowScaling) = (new(0.25f, -0.25f), false);
#endif

#if UNITY_6000_7_OR_NEWER
    public abstract string upscalerId { get; }
    public virtual bool isSupportedOnDevice => true;
    public virtual bool supportsAlphaUpscaling => false;
    public virtual bool hasQualityMode => false;
    public virtual ReactiveMaskSource reactiveMaskSource => ReactiveMaskSource.None;
    public virtual float CalculateMipBias(Vector2Int preUpscaleResolution, Vector2Int postUpscaleResolution) => 0;
    public virtual UpscalerResolutionInfo GetResolutionInfo(Vector2Int displayResolution, UpscalerOptions options) =>
        default;
#endif

    public virtual void RecordRenderGraph(RenderGraph renderGraph, ContextContainer frameData) { }
}

public class UpscalerOptions : ScriptableObject
{
#if UNITY_6000_7_OR_NEWER
    public UpscalerResolutionMode resolutionMode { get; set; }
#endif
}

#if UNITY_6000_6_OR_NEWER
public interface IUpscalerContext
{
    Vector2Int createdForDisplayResolution { get; }
    int lastUsedFrame { get; set; }

    bool IsValidForOptions(UpscalerOptions options);
    void Cleanup(CommandBuffer cmd);
}
#endif

#if UNITY_6000_7_OR_NEWER
public enum ReactiveMaskSource { None, Color, Stencil }

public enum UpscalerResolutionMode { QualityMode, CustomScaling }

public enum UpscalerResolutionConstraint { None, Fixed, Range }

public struct UpscalerResolutionInfo
{
    public Vector2Int qualityModeResolution, minResolution, maxResolution;
    public UpscalerResolutionConstraint constraint;
    public float recommendedMinScale;

    public static UpscalerResolutionInfo Fixed(Vector2Int resolution) =>
        Range(resolution, resolution) with { constraint = UpscalerResolutionConstraint.Fixed };

    public static UpscalerResolutionInfo Range(Vector2Int min, Vector2Int max) => new()
    {
        qualityModeResolution = max,
        minResolution = min,
        maxResolution = max,
        constraint = min == max ? UpscalerResolutionConstraint.None : UpscalerResolutionConstraint.Range,
    };
}
#endif

/// <summary>These are fields on 6.3 and properties later, so no script may pass one by reference.</summary>
public class UpscalingIO : ContextItem
{
    public TextureHandle cameraColor { get; set; }
    public TextureHandle cameraDepth { get; set; }
    public TextureHandle motionVectorColor { get; set; }
    public Vector2Int preUpscaleResolution { get; set; }
    public Vector2Int postUpscaleResolution { get; set; }
    public Vector2Int motionVectorTextureSize { get; set; }
    public bool enableTexArray { get; set; }
    public bool invertedDepth { get; set; }
    public bool flippedY { get; set; }
    public bool hdrInput { get; set; }
    public bool resetHistory { get; set; }
    public int frameIndex { get; set; }
    public float preExposureValue { get; set; } = 1;
#if UNITY_6000_5_OR_NEWER
    public ulong cameraInstanceID { get; set; }
#else
    public int cameraInstanceID { get; set; }
#endif
#if UNITY_6000_6_OR_NEWER
    public IUpscalerContext context { get; set; }
    public UpscalerOptions options { get; set; }
    public Vector2 subpixelJitter { get; set; }
#endif
#if UNITY_6000_7_OR_NEWER
    public TextureHandle reactiveMask { get; set; }
#endif

    public override void Reset() => cameraColor = cameraDepth = motionVectorColor = default;
}

public static class UpscalerRegistry
{
    /// <summary>By the text that an asset stores.</summary>
    internal static Dictionary<string, (Type Upscaler, Type Options)> All { get; } = [];

#if UNITY_6000_7_OR_NEWER
    public static void Register<TUpscaler, TOptions>(string upscalerId, string displayName)
        where TUpscaler : IUpscaler where TOptions : UpscalerOptions =>
            All[upscalerId] = (typeof(TUpscaler), typeof(TOptions));
#else
    public static void Register<TUpscaler, TOptions>(string id)
        where TUpscaler : IUpscaler where TOptions : UpscalerOptions => All[id] = (typeof(TUpscaler), typeof(TOptions));
#endif
}
#endif
