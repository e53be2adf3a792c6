// Checked against URP 17.0, 17.3 and 17.5: FrameData/Universal{Camera,Resource}Data{,Base}.cs and
// UniversalRenderPipelineCore.cs. Other versions are not confirmed. Internal members that begin in lower case, and
// SetViewProjectionAndJitterMatrix and ActiveID, are URP's own, which a script can reach by reflection.
using System;
using System.Collections.Generic;
using StandIn;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering.RenderGraphModule;

namespace UnityEngine.Rendering.Universal;

public class UniversalCameraData : ContextItem
{
    Matrix4x4 _view, _jitter;

    public Camera camera, baseCamera;
    public CameraType cameraType;
    public CameraRenderType renderType;
    public RenderTexture targetTexture;
    public RenderTextureDescriptor cameraTargetDescriptor;
    public float renderScale;
    public bool clearDepth, isDefaultViewport, isHdrEnabled, isAlphaOutputEnabled, requiresDepthTexture,
        requiresOpaqueTexture;
    public bool postProcessEnabled, resolveFinalTarget;
    public AntialiasingMode antialiasing;
    public ScriptableRenderer renderer;
    public IEnumerator<Action<RenderTargetIdentifier, CommandBuffer>> captureActions;

    internal Rect pixelRect;
    internal bool isLastBaseCamera, stackAnyPostProcessingEnabled;
    internal UniversalAdditionalCameraData Additional;
    internal Scaling Scaling;
    internal Vector2 Jitter;
    internal bool ResetsHistory;

    /// <summary>Its textures are made to shrink with ScalableBufferManager.</summary>
    internal bool ScalesInHardware;

    public XRPass xr { get; internal set; }
    public bool isHDROutputActive => Platform.Current.HdrDisplay && isHdrEnabled && ResolvesToScreen;
    public HDROutputUtils.HDRDisplayInformation hdrDisplayInformation => new() { paperWhiteNits = 160 };

    internal Vector2Int DisplaySize => new((int)pixelRect.width, (int)pixelRect.height);
    internal bool ResolvesToScreen => !targetTexture && resolveFinalTarget && cameraType == CameraType.Game;
    internal Matrix4x4 UnjitteredProjection { get; private set; }

    internal bool HasTaa => antialiasing == AntialiasingMode.TemporalAntiAliasing && postProcessEnabled
        && cameraTargetDescriptor.msaaSamples == 1 && renderType == CameraRenderType.Base && Additional.Stack.Count == 0
        && !camera.allowDynamicResolution;

    public Matrix4x4 GetViewMatrix(int viewIndex = 0) => _view;
    public Matrix4x4 GetProjectionMatrix(int viewIndex = 0) => _jitter * UnjitteredProjection;

    internal void SetViewProjectionAndJitterMatrix(Matrix4x4 viewMatrix, Matrix4x4 projectionMatrix,
        Matrix4x4 jitterMatrix) =>
        (_view, UnjitteredProjection, _jitter) = (viewMatrix, projectionMatrix, jitterMatrix);

    public override void Reset() =>
        (camera, cameraTargetDescriptor, _view, _jitter) = (null, default, default, default);
}

/// <summary>A view of the camera's <see cref="UniversalCameraData"/>.</summary>
public struct CameraData
{
    internal UniversalCameraData Data;

    public readonly ref Camera camera => ref Data.camera;
    public readonly ref CameraType cameraType => ref Data.cameraType;
    public readonly ref CameraRenderType renderType => ref Data.renderType;
    public readonly ref RenderTexture targetTexture => ref Data.targetTexture;
    public readonly ref RenderTextureDescriptor cameraTargetDescriptor => ref Data.cameraTargetDescriptor;
    public readonly ref bool isDefaultViewport => ref Data.isDefaultViewport;
    public readonly ref bool isHdrEnabled => ref Data.isHdrEnabled;
    public readonly ref bool isAlphaOutputEnabled => ref Data.isAlphaOutputEnabled;
    public readonly ref bool requiresOpaqueTexture => ref Data.requiresOpaqueTexture;
    public readonly ref bool postProcessEnabled => ref Data.postProcessEnabled;
    public readonly ref bool resolveFinalTarget => ref Data.resolveFinalTarget;
    public readonly ref AntialiasingMode antialiasing => ref Data.antialiasing;
    public readonly ref IEnumerator<Action<RenderTargetIdentifier, CommandBuffer>> captureActions =>
        ref Data.captureActions;
    public readonly bool isHDROutputActive => Data.isHDROutputActive;
    public readonly XRPass xr => Data.xr;
}

public class UniversalPostProcessingData : ContextItem
{
#if ENABLE_UPSCALER_FRAMEWORK
    internal IUpscaler activeUpscaler;
#endif

    public override void Reset() { }
}

public struct RenderingData
{
    public CameraData cameraData;
}

public abstract class UniversalResourceDataBase : ContextItem
{
    internal enum ActiveID { Camera, BackBuffer }
}

public class UniversalResourceData : UniversalResourceDataBase
{
    internal ActiveID activeColorID { get; set; }
    internal ActiveID activeDepthID { get; set; }

    public TextureHandle cameraColor { get; set; }
    public TextureHandle cameraDepth { get; set; }
    public TextureHandle backBufferColor { get; internal set; }
    public TextureHandle backBufferDepth { get; internal set; }

    /// <summary>Valid only if something asked for it.</summary>
    public TextureHandle cameraOpaqueTexture { get; internal set; }

    /// <summary>These two are always valid, but are drawn only if something asked for them.</summary>
    public TextureHandle cameraDepthTexture { get; internal set; }
    public TextureHandle motionVectorColor { get; set; }

    public bool isActiveTargetBackBuffer => activeColorID == ActiveID.BackBuffer;
    public TextureHandle activeColorTexture => isActiveTargetBackBuffer ? backBufferColor : cameraColor;
    public TextureHandle activeDepthTexture => activeDepthID == ActiveID.BackBuffer ? backBufferDepth : cameraDepth;

#if UNITY_6000_3_OR_NEWER
    public void SwitchActiveTexturesToBackbuffer() => SwitchToBackBuffer();
#endif

    internal void SwitchToBackBuffer() => activeColorID = activeDepthID = ActiveID.BackBuffer;

    public override void Reset() => cameraColor = cameraDepth = default;
}
