// Follows UniversalRendererRenderGraph.cs, Renderer2DRendergraph.cs and post-processing in URP 17.0, 17.3 and 17.5.
using System;
using System.Linq;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;
using UnityEngine.Rendering.Universal;
using static UnityEngine.Rendering.Universal.RenderPassEvent;

namespace StandIn;

/// <summary>Records one camera: URP's own passes, and between them those that scripts have enqueued.</summary>
sealed class CameraFrame(UniversalRenderPipeline pipeline, ContextContainer frame, Attachments attachments)
{
    readonly RenderGraph _graph = pipeline.Graph;
    readonly UniversalCameraData _data = frame.Get<UniversalCameraData>();
    readonly UniversalResourceData _resources = frame.Create<UniversalResourceData>();
    BuiltInPasses _passes;
    ScriptableRenderPass[] _queue;

    bool IsBase => _data.renderType == CameraRenderType.Base;

    bool Is2D => _data.renderer is not UniversalRenderer;

    // From 6.3 on, a camera that is alone needs nothing that outlives its graph.
    bool IsTransient => Platform.Minor >= 3 && !Is2D && IsBase && _data.resolveFinalTarget;

    public void Record()
    {
        _passes = new(pipeline, _data, _resources);
        // Compatibility Mode never asks a pass to record.
        _queue = Platform.Current.CompatibilityMode ? []
            : [.. _data.renderer.Queue.OrderBy(pass => pass.renderPassEvent)];
        ScriptableRenderPassInput inputs =
            _queue.Aggregate(ScriptableRenderPassInput.None, (all, pass) => all | pass.input);
        bool needsMotion = inputs.HasFlag(ScriptableRenderPassInput.Motion) || _data.HasTaa;
        bool needsDepth = inputs.HasFlag(ScriptableRenderPassInput.Depth) || _data.requiresDepthTexture || needsMotion;
        bool needsOpaque = inputs.HasFlag(ScriptableRenderPassInput.Color) || _data.requiresOpaqueTexture;

        CreateTargets(needsDepth || needsOpaque);
        Scripts(BeforeRendering, BeforeRenderingShadows);
        _passes.SetUpCamera();
        Scripts(BeforeRenderingShadows, AfterRenderingOpaques);
        _passes.DrawOpaque();
        Scripts(AfterRenderingOpaques, BeforeRenderingTransparents);
        if (needsOpaque && !Is2D)
        {
            int divisor = UniversalRenderPipeline.asset.opaqueDownsampling switch
            {
                Downsampling.None => 1,
                Downsampling._2xBilinear => 2,
                _ => 4,
            };
            _resources.cameraOpaqueTexture =
                Create("Opaque texture", _data.cameraTargetDescriptor.graphicsFormat, divisor);
            _passes.Blit("Copy colour", _resources.activeColorTexture, _resources.cameraOpaqueTexture);
        }
        Scripts(BeforeRenderingTransparents, AfterRenderingTransparents);
        _passes.DrawTransparent();
        if (needsDepth)
        {
            _passes.CopyDepth();
        }
        if (needsMotion)
        {
            _passes.DrawMotion();
        }
        Scripts(AfterRenderingTransparents, AfterRenderingPostProcessing);
        Finish();
    }

    void Scripts(RenderPassEvent from, RenderPassEvent before)
    {
        foreach (var pass in _queue.Where(each => each.renderPassEvent >= from && each.renderPassEvent < before))
        {
            using var scope = Heap.Script();
            pass.RecordRenderGraph(_graph, frame);
        }
    }

    TextureHandle Create(string name, GraphicsFormat format, int divisor = 1, bool isAttachment = false)
    {
        RenderTextureDescriptor camera = _data.cameraTargetDescriptor;
        bool isColor = format == camera.graphicsFormat;
        return _graph.CreateTexture(new(camera.width / divisor, camera.height / divisor)
        {
            name = name,
            format = format,
            filterMode = isColor ? FilterMode.Bilinear : FilterMode.Point,
            wrapMode = TextureWrapMode.Clamp,
            msaaSamples = isAttachment ? (MSAASamples)camera.msaaSamples : MSAASamples.None,
            clearBuffer = isAttachment,
        });
    }

    void CreateTargets(bool needsCopies)
    {
        RenderTexture target = _data.targetTexture ? _data.targetTexture : Platform.Current.BackBuffer;
        attachments.FitTarget(target);
        _resources.backBufferColor = _graph.ImportTarget(target, isScreen: !_data.targetTexture);
        _resources.backBufferDepth = _graph.ImportTarget(attachments.TargetDepth, isScreen: !_data.targetTexture);
        _resources.cameraDepthTexture = Create("Depth texture", GraphicsFormat.R32_SFloat);
        _resources.motionVectorColor = Create("Motion vectors", GraphicsFormat.R16G16_SFloat);
        if (IsBase)
        {
            bool differsFromScreen = _data.renderScale != 1 || _data.Scaling.Enlarges || _data.isHdrEnabled
                || Platform.Current.BackBufferLacksSrgb;
            attachments.AreInUse = needsCopies || _queue.Any(pass => pass.requiresIntermediateTexture && !Is2D)
                || !_data.resolveFinalTarget || _data.postProcessEnabled || !_data.isDefaultViewport
                || _data.cameraTargetDescriptor.msaaSamples > 1 || (differsFromScreen && !_data.targetTexture);
        }
        if (!attachments.AreInUse)
        {
            _resources.SwitchToBackBuffer();
            _resources.backBufferDepth.Resource.Memory.rt.Fill(new(SystemInfo.usesReversedZBuffer ? 0 : 1, 0, 0));
        }
        else if (IsTransient)
        {
            _resources.cameraColor =
                Create("Camera colour", _data.cameraTargetDescriptor.graphicsFormat, isAttachment: true);
            _resources.cameraDepth =
                Create("Camera depth", _data.cameraTargetDescriptor.depthStencilFormat, isAttachment: true);
        }
        else
        {
            attachments.Fit(_data.cameraTargetDescriptor, IsBase);
            _resources.cameraColor = Import(attachments.Color, clear: IsBase);
            _resources.cameraDepth = Import(attachments.Depth, _data.clearDepth);
        }
    }

    TextureHandle Import(RTHandle handle, bool clear) =>
        _graph.ImportTexture(handle, new() { clearOnFirstUse = clear, discardOnLastUse = _data.resolveFinalTarget });

    void Finish()
    {
        bool isNew = Platform.Minor >= 5;
        bool anyPostProcessing = isNew ? _data.postProcessEnabled : _data.stackAnyPostProcessingEnabled;
        bool needsFinalPost = anyPostProcessing && _data.resolveFinalTarget
            && (_data.antialiasing == AntialiasingMode.FastApproximateAntialiasing
                || (_data.Scaling.Enlarges && (isNew ? _data.Scaling.IsFsr : !_data.Scaling.IsLinear)));
        bool scriptsFollow = _queue.Any(pass => pass.renderPassEvent == AfterRenderingPostProcessing
            || (Platform.Minor >= 3 && pass.renderPassEvent is > AfterRenderingPostProcessing and < AfterRendering));
        if (_data.postProcessEnabled)
        {
            PostProcess(toBackBuffer: _data.resolveFinalTarget && !needsFinalPost && !scriptsFollow);
        }
        // The 2D Renderer takes any later event as AfterRendering, which before 6.5 it never reaches.
        Scripts(AfterRenderingPostProcessing, Is2D ? AfterRenderingPostProcessing + 1 : AfterRendering);
        if (needsFinalPost) // whichever target is active
        {
            // Nothing else calls a spatial upscaler. That 6.7 has changed this could not be confirmed.
            if (isNew && _data.Scaling is { Enlarges: true, Upscaler.IsTemporal: false })
            {
                _data.Scaling.Upscaler.Record(_graph, frame);
            }
            ToBackBuffer("Final post-processing");
        }
        if (Platform.Minor < 3)
        {
            Scripts(AfterRendering, AfterRendering + 50);
        }
        if (_data.resolveFinalTarget && !_resources.isActiveTargetBackBuffer)
        {
            ToBackBuffer("Final blit");
        }
        if (Platform.Minor >= 3)
        {
            Scripts(AfterRendering, AfterRendering + 50);
        }
        if (_data.ResolvesToScreen && _data.isLastBaseCamera)
        {
            _passes.DrawOverlayUi();
        }
    }

    void ToBackBuffer(string name, Func<Color, Color> grade = null)
    {
        _passes.Blit(name, _resources.cameraColor, _resources.backBufferColor, grade ?? HdrDisplay());
        _resources.SwitchToBackBuffer();
    }

    // An HDR display is shown as the tone mapper would show its light, so that pictures can be compared.
    Func<Color, Color> HdrDisplay() => !_data.isHDROutputActive ? null
        : color => BuiltInPasses.ToneMap(color, _data.postProcessEnabled ? 1 / PaperWhiteNits : 1);

    float PaperWhiteNits => _data.hdrDisplayInformation.paperWhiteNits;

    void PostProcess(bool toBackBuffer)
    {
        bool upscales = Platform.Minor >= 5
            ? _data.Scaling is { Enlarges: true, Upscaler.IsTemporal: true }
                && !(Platform.Minor >= 7 && _data.camera.allowDynamicResolution)
            : _data.Scaling.Upscaler != null && _data.HasTaa;
        if (upscales)
        {
            _data.Scaling.Upscaler.Record(_graph, frame);
        }
        // Bloom and the like take their sizes from the camera's descriptor.
        TextureHandle effects = Create("Effects", _graph.GetTextureDesc(_resources.cameraColor).format);
        _passes.Blit("Effects", _resources.cameraColor, effects);
        _resources.cameraColor = effects;

        float exposure = MathF.Pow(2, VolumeManager.instance.stack.GetComponent<ColorAdjustments>().postExposure.value);
        Color Grade(Color color) => BuiltInPasses.ToneMap(color, exposure);
        if (toBackBuffer)
        {
            ToBackBuffer("Uber post-processing", Grade);
            return;
        }
        _resources.cameraColor = IsTransient ? _graph.CreateTexture(_graph.GetTextureDesc(effects))
            : Import(attachments.NextColor(), clear: true);
        _passes.Blit("Uber post-processing", effects, _resources.cameraColor,
            _data.isHDROutputActive ? color => (color * (exposure * PaperWhiteNits)) with { a = color.a } : Grade);
    }
}
