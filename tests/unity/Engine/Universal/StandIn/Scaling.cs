// Follows URP's UniversalRenderPipeline.cs and Core RP's Upscaling/Upscaling.cs.
using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;
using UnityEngine.Rendering.Universal;

namespace StandIn;

/// <summary>How the asset has one camera's picture enlarged.</summary>
readonly record struct Scaling(bool Enlarges, bool IsLinear, bool IsFsr, ActiveUpscaler Upscaler)
{
#pragma warning disable CS0618 // the filter is obsolete where assets name their upscaler
    public static Scaling Of(UniversalRenderPipelineAsset asset, UniversalCameraData data, ActiveUpscaler upscaler)
    {
        // "Automatic" takes the nearest texel wherever the ratio is a whole number.
        float ratio = 1 / data.renderScale;
        bool isWhole = ratio % 1 == 0 && data.DisplaySize.x % ratio == 0 && data.DisplaySize.y % ratio == 0;
        UpscalingFilterSelection filter = asset.upscalingFilter;
#if ENABLE_UPSCALER_FRAMEWORK && UNITY_6000_5_OR_NEWER
        filter = UpscalingFilterSelection.Auto; // the name alone counts
#elif ENABLE_UPSCALER_FRAMEWORK
        upscaler = filter == UpscalingFilterSelection.IUpscaler ? upscaler : null;
#endif
        bool isFsr = filter == UpscalingFilterSelection.FSR;
        bool runsAtAnyScale = data.cameraType == CameraType.Game && (isFsr || upscaler is { IsTemporal: true });
        bool isLinear = filter == UpscalingFilterSelection.Auto ? !isWhole : filter == UpscalingFilterSelection.Linear;
        return new(data.renderScale < 1 || runsAtAnyScale, isLinear && upscaler == null, isFsr, upscaler);
    }
#pragma warning restore CS0618
}

#if !ENABLE_UPSCALER_FRAMEWORK
/// <summary>There is none without the framework.</summary>
abstract class ActiveUpscaler
{
    public abstract bool IsTemporal { get; }
    public abstract Vector2Int RenderSize(UniversalCameraData data, Vector2Int scaled);
    public abstract Vector2 Jitter(UniversalCameraData data);
    public abstract void Record(RenderGraph graph, ContextContainer frame);
    public abstract void CleanUp(int unusedFrames);
}
#else
/// <summary>A registered IUpscaler, made and called as this version of URP does it.</summary>
sealed class ActiveUpscaler
{
    readonly AbstractUpscaler _upscaler;

    public ActiveUpscaler(string name)
    {
        (Type upscaler, Type options) = UpscalerRegistry.All[name];
        Options = (UpscalerOptions)ScriptableObject.CreateInstance(options);
#if UNITY_6000_5_OR_NEWER
        UniversalRenderPipeline.asset.upscalerOptions.Add(Options);
#endif
#if UNITY_6000_6_OR_NEWER
        _upscaler = (AbstractUpscaler)Activator.CreateInstance(upscaler);
#else
        _upscaler = (AbstractUpscaler)Activator.CreateInstance(upscaler, args: Options);
#endif
#if UNITY_6000_7_OR_NEWER
        Misuse.Unless(_upscaler.upscalerId == name && _upscaler.isSupportedOnDevice, "The upscaler cannot be chosen.");
#elif UNITY_6000_5_OR_NEWER
        Misuse.Unless(_upscaler.name == name, "The upscaler was registered under another name.");
#else
        Misuse.Unless(_upscaler.GetName() == name, "The upscaler was registered under another name.");
#endif
    }

    public UpscalerOptions Options { get; }
    public IUpscaler Instance => _upscaler;

#if UNITY_6000_5_OR_NEWER
    public bool IsTemporal => _upscaler.isTemporal;
#else
    public bool IsTemporal => _upscaler.IsTemporalUpscaler();
#endif

    public Vector2Int RenderSize(UniversalCameraData data, Vector2Int scaled)
    {
        using var scope = Heap.Script();
#if UNITY_6000_7_OR_NEWER
        UpscalerResolutionInfo info = _upscaler.GetResolutionInfo(data.DisplaySize, Options);
        (Vector2Int least, Vector2Int most) = (info.minResolution, info.maxResolution);
        return info.constraint switch
        {
            UpscalerResolutionConstraint.Fixed => info.qualityModeResolution,
            UpscalerResolutionConstraint.Range =>
                new(Math.Clamp(scaled.x, least.x, most.x), Math.Clamp(scaled.y, least.y, most.y)),
            _ => scaled,
        };
#elif UNITY_6000_6_OR_NEWER
        return scaled;
#else
        _upscaler.NegotiatePreUpscaleResolution(ref scaled, data.DisplaySize);
        return scaled;
#endif
    }

    public Vector2 Jitter(UniversalCameraData data)
    {
        using var scope = Heap.Script();
#if UNITY_6000_6_OR_NEWER
        _upscaler.CalculateJitter(Time.frameCount, data.pixelRect.width / data.cameraTargetDescriptor.width,
            out Vector2 jitter, out _);
#else
        _upscaler.CalculateJitter(Time.frameCount, out Vector2 jitter, out _);
#endif
        return jitter;
    }

    public void Record(RenderGraph graph, ContextContainer frame)
    {
        var (data, resources, io) =
            (frame.Get<UniversalCameraData>(), frame.Get<UniversalResourceData>(), frame.Create<UpscalingIO>());
        (io.cameraColor, io.cameraDepth, io.motionVectorColor) =
            (resources.cameraColor, resources.cameraDepth, resources.motionVectorColor);
        io.motionVectorTextureSize = io.preUpscaleResolution =
            new(data.cameraTargetDescriptor.width, data.cameraTargetDescriptor.height);
        io.postUpscaleResolution = data.DisplaySize;
        (io.invertedDepth, io.flippedY) = (SystemInfo.usesReversedZBuffer, SystemInfo.graphicsUVStartsAtTop);
        io.hdrInput = GraphicsFormatUtility.IsHDRFormat(io.cameraColor.GetDescriptor(graph).format);
        (io.resetHistory, io.frameIndex, io.enableTexArray) = (data.ResetsHistory, Time.frameCount, data.xr.enabled);
#if UNITY_6000_5_OR_NEWER
        io.cameraInstanceID = EntityId.ToULong(data.camera.GetEntityId());
#else
        io.cameraInstanceID = data.camera.Id;
#endif
#if UNITY_6000_6_OR_NEWER
        (io.context, io.options, io.subpixelJitter) = (ContextOf(data), Options, data.Jitter);
#endif
        using (Heap.Script())
        {
            _upscaler.RecordRenderGraph(graph, frame);
        }
        TextureDesc output = io.cameraColor.GetDescriptor(graph);
        (data.cameraTargetDescriptor.width, data.cameraTargetDescriptor.height) = (output.width, output.height);
        resources.cameraColor = io.cameraColor;
    }

#if UNITY_6000_6_OR_NEWER
    readonly Dictionary<int, IUpscalerContext> _contexts = [];

    IUpscalerContext ContextOf(UniversalCameraData data)
    {
        IUpscalerContext context = _contexts.GetValueOrDefault(data.camera.Id);
        if (context == null || context.createdForDisplayResolution != data.DisplaySize
            || !context.IsValidForOptions(Options))
        {
            context?.Cleanup(new());
            _contexts[data.camera.Id] = context = _upscaler.CreateContext(Options, data.DisplaySize)
                ?? throw new Misuse("A temporal upscaler made no context.");
        }
        context.lastUsedFrame = Time.frameCount;
        return context;
    }

    public void CleanUp(int unusedFrames)
    {
        foreach ((int camera, IUpscalerContext context) in _contexts)
        {
            if (Time.frameCount - context.lastUsedFrame >= unusedFrames)
            {
                context.Cleanup(new());
                _contexts.Remove(camera);
            }
        }
    }
#else
    // Nothing tells an upscaler that a camera or the pipeline has gone.
    public void CleanUp(int unusedFrames) { }
#endif
}
#endif
