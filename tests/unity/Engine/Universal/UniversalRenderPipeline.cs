// Follows UniversalRenderPipeline.cs of URP 17.0, 17.3 and 17.5, above all in the order of its steps.
using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering.RenderGraphModule;

namespace UnityEngine.Rendering.Universal;

public sealed class UniversalRenderPipeline : RenderPipeline
{
    const float UnscaledWithin = 0.05f;
    const int ContextExpiryFrames = 400;

    readonly Attachments _attachments = new();
    ActiveUpscaler _chosen;

    public static UniversalRenderPipelineAsset asset =>
        GraphicsSettings.currentRenderPipeline as UniversalRenderPipelineAsset;

    internal RenderGraph Graph { get; } = new();
    internal IScene Scene { get; set; }

    /// <summary>How each camera's scene was drawn, until a test clears it.</summary>
    internal List<SceneDraw> Log { get; } = [];

#if ENABLE_UPSCALER_FRAMEWORK
    /// <summary>Picks a registered upscaler in the asset, as its inspector does.</summary>
    internal UpscalerOptions Choose(string name)
    {
        asset.upscalerName = name;
#if !UNITY_6000_5_OR_NEWER
        asset.upscalingFilter = UpscalingFilterSelection.IUpscaler;
#endif
        return (_chosen = new(name)).Options;
    }
#endif

    internal void Render(List<Camera> cameras)
    {
        BeginContextRendering(default, cameras);
        List<Camera> bases = cameras.FindAll(each => AdditionalOf(each).renderType == CameraRenderType.Base);
        try
        {
            bases.ForEach(camera => RenderStack(camera, isLast: camera == bases[^1]));
            _chosen?.CleanUp(ContextExpiryFrames);
        }
        finally
        {
            EndContextRendering(default, cameras);
        }
    }

    internal void Dispose()
    {
        _chosen?.CleanUp(0);
        Graph.ReleasePool();
        _attachments.Release();
    }

    // A camera that a script made may have none.
    static UniversalAdditionalCameraData AdditionalOf(Camera camera) =>
        camera.GetComponent<UniversalAdditionalCameraData>() ?? new();

    void RenderStack(Camera camera, bool isLast)
    {
        List<Camera> overlays = AdditionalOf(camera).Stack.FindAll(each => each && each.isActiveAndEnabled);
        bool anyPostProcessing = overlays.Append(camera).Any(each => AdditionalOf(each).renderPostProcessing);
        foreach (Camera each in overlays.Prepend(camera))
        {
            // An overlay takes its size from the base camera and the asset before its own callback is raised.
            using var frame = new ContextContainer();
            UniversalCameraData data = each == camera ? null : Describe(frame, camera);
            BeginCameraRendering(default, each);
            try
            {
                data ??= Describe(frame, camera);
                (data.isLastBaseCamera, data.stackAnyPostProcessingEnabled) = (isLast, anyPostProcessing);
                Complete(data, each, resolves: each == (overlays.LastOrDefault() ?? camera));
                RenderCamera(frame, data);
            }
            finally
            {
                EndCameraRendering(default, each);
            }
        }
    }

    // What a whole stack shares.
    UniversalCameraData Describe(ContextContainer frame, Camera camera)
    {
        var data = frame.Create<UniversalCameraData>();
        (data.baseCamera, data.cameraType, data.targetTexture, data.pixelRect) =
            (camera, camera.cameraType, camera.targetTexture, camera.pixelRect);
        data.isDefaultViewport = camera.rect == new Rect(0, 0, 1, 1);
        data.isHdrEnabled = camera.allowHDR && asset.supportsHDR;
        data.xr = new() { enabled = XRSystem.displayActive && AdditionalOf(camera).allowXRRendering };
        bool isScaled = camera.cameraType == CameraType.Game && Math.Abs(1 - asset.renderScale) >= UnscaledWithin;
        data.renderScale = isScaled ? asset.renderScale : 1;
        data.Scaling = Scaling.Of(asset, data, _chosen);
        data.antialiasing = data.Scaling is { Enlarges: true, Upscaler.IsTemporal: true }
            ? AntialiasingMode.TemporalAntiAliasing
            : AdditionalOf(camera).antialiasing;

        var size = new Vector2Int(Math.Max(1, (int)(camera.pixelWidth * data.renderScale)),
            Math.Max(1, (int)(camera.pixelHeight * data.renderScale)));
        size = data.Scaling.Upscaler?.RenderSize(data, size) ?? size;
        data.cameraTargetDescriptor = new(size.x, size.y, ColorFormat(data), GraphicsFormat.D32_SFloat_S8_UInt)
        {
            msaaSamples = !camera.allowMSAA || asset.msaaSampleCount == 1 ? 1
                : camera.targetTexture ? camera.targetTexture.antiAliasing
                : asset.msaaSampleCount,
        };
        data.ScalesInHardware = camera.allowDynamicResolution;
        return data;
    }

    static GraphicsFormat ColorFormat(UniversalCameraData data)
    {
        GraphicsFormat[] choices =
        [
            data.isHdrEnabled && !Graphics.preserveFramebufferAlpha ? GraphicsFormat.B10G11R11_UFloatPack32 : 0,
            data.isHdrEnabled ? GraphicsFormat.R16G16B16A16_SFloat : 0,
            SystemInfo.GetGraphicsFormat(DefaultFormat.LDR),
        ];
        return data.targetTexture ? data.targetTexture.graphicsFormat
            : choices.First(format => format != 0 && SystemInfo.IsFormatSupported(format, GraphicsFormatUsage.Blend));
    }

    // What each camera of a stack has of its own.
    static void Complete(UniversalCameraData data, Camera camera, bool resolves)
    {
        UniversalAdditionalCameraData own = data.Additional = AdditionalOf(camera);
        bool isBase = own.renderType == CameraRenderType.Base;
        (data.camera, data.renderer, data.renderType) = (camera, own.scriptableRenderer, own.renderType);
        (data.resolveFinalTarget, data.postProcessEnabled, data.clearDepth) =
            (resolves, own.renderPostProcessing, isBase || own.clearDepth);
        (data.requiresDepthTexture, data.requiresOpaqueTexture) =
            (asset.supportsCameraDepthTexture, isBase && own.requiresColorTexture);
        data.isAlphaOutputEnabled = GraphicsFormatUtility.HasAlphaChannel(data.cameraTargetDescriptor.graphicsFormat)
            && (!data.postProcessEnabled || asset.allowPostProcessAlphaOutput);

        // URP's TAA history follows the render size, and making it anew counts as a reset.
        var size = new Vector2Int(data.cameraTargetDescriptor.width, data.cameraTargetDescriptor.height);
        Vector2Int taaSize = data.HasTaa ? size : default;
        data.ResetsHistory = own.ResetsHistory || (data.HasTaa && taaSize != own.TaaSize);
        (own.ResetsHistory, own.TaaSize) = (false, taaSize);

        Vector2 taaJitter = new Vector2(0.25f, -0.25f) * (Time.frameCount % 2 * 2 - 1);
        data.Jitter = data.HasTaa ? data.Scaling.Upscaler?.Jitter(data) ?? taaJitter : default;
        var shift = new Vector3(2 * data.Jitter.x / size.x, 2 * data.Jitter.y / size.y, 0);
        data.SetViewProjectionAndJitterMatrix(camera.worldToCameraMatrix, camera.projectionMatrix,
            Matrix4x4.Translate(shift));
    }

    void RenderCamera(ContextContainer frame, UniversalCameraData data)
    {
#if ENABLE_UPSCALER_FRAMEWORK
        frame.Create<UniversalPostProcessingData>().activeUpscaler = data.Scaling.Upscaler?.Instance;
#endif
        var rendering = new RenderingData { cameraData = new() { Data = data } };
        List<ScriptableRendererFeature> features = data.renderer.Features.FindAll(feature => feature.isActive);
        foreach (var feature in features)
        {
            using var scope = Heap.Script();
            feature.OnCameraPreCull(data.renderer, rendering.cameraData);
        }
        Matrix4x4 toClip = GL.GetGPUProjectionMatrix(data.UnjitteredProjection, true) * data.GetViewMatrix();
        data.Additional.MotionMatrices = (toClip, data.Additional.MotionMatrices?.Current ?? toClip);
        foreach (var feature in features)
        {
            using var scope = Heap.Script();
            feature.AddRenderPasses(data.renderer, ref rendering);
        }
        try
        {
            new CameraFrame(this, frame, _attachments).Record();
            var commands = new CommandBuffer();
            Graph.Execute(commands);
            commands.Submit();
        }
        finally
        {
            Graph.Clear();
            data.renderer.Queue.Clear();
        }
    }
}
