#if ENABLE_UPSCALER_FRAMEWORK && UNITY_6000_3_OR_NEWER
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;
using UnityEngine.Rendering.Universal;

namespace Vernier
{
    using Core;

    /// <summary>
    /// A technique in each shape that IUpscaler has had. It keeps nothing of any camera. Spatial techniques too claim
    /// to be temporal, and then ask for no jitter, as URP would otherwise skip them unless FXAA is on.
    /// </summary>
    public abstract class FrameworkUpscaler<TOptions> : AbstractUpscaler where TOptions : FrameworkOptions
    {
        private readonly TechniqueSettings defaults = new TechniqueSettings();
        private readonly string id;
        private readonly Technique technique;
        private readonly TOptions givenOptions;

        protected FrameworkUpscaler(string id, Upscaler upscaler, TOptions options)
        {
            this.id = id;
            technique = Technique.Of(upscaler);
            givenOptions = options;
            VernierCameras.Watch();
#if UNITY_6000_6_OR_NEWER && !UNITY_6000_7_OR_NEWER
            FrameworkPasses.Techniques[id] = technique;
#endif
        }

#if UNITY_6000_5_OR_NEWER
        public override string name => id;

        public override bool isTemporal => true;

        public override bool supportsSharpening => technique.CanSharpen;
#else
        public override string GetName() => id;

        public override bool IsTemporalUpscaler() => true;

        public override UpscalerOptions GetOptions() => givenOptions;
#endif

#if UNITY_6000_5_OR_NEWER && !UNITY_6000_6_OR_NEWER
        public override UpscalerOptions options => givenOptions;
#endif

#if UNITY_6000_6_OR_NEWER
        // The URP asset owns the options, and passes them to only some of these methods.
        private TechniqueSettings Settings
        {
            get
            {
                foreach (UpscalerOptions each in UniversalRenderPipeline.asset.upscalerOptions)
                {
                    if (each is TOptions ours)
                    {
                        return ours.Settings;
                    }
                }
                return SettingsIn(givenOptions);
            }
        }

        public override IUpscalerContext CreateContext(UpscalerOptions options, Vector2Int displayResolution) =>
            new FrameworkContext(displayResolution);

        public override void CalculateJitter(int frameIndex, float upscaleRatio, out Vector2 jitter,
            out bool allowScaling) => (jitter, allowScaling) = (BeginScene(frameIndex, upscaleRatio), false);

        public override void RecordRenderGraph(RenderGraph renderGraph, ContextContainer frameData)
        {
            UpscalingIO io = frameData.Get<UpscalingIO>();
            FrameworkPasses.Record(renderGraph, frameData, technique, (io.options as TOptions)?.Settings ?? Settings,
                (io.context as FrameworkContext)?.Upscale);
        }
#else
        private TechniqueSettings Settings => SettingsIn(givenOptions);

        public override void CalculateJitter(int frameIndex, out Vector2 jitter, out bool allowScaling)
        {
            CameraView view = VernierCameras.Current;
            float ratio = view == null ? 1 : 1 / Settings.CurrentScaleFor(view.DisplaySize);
            (jitter, allowScaling) = (BeginScene(frameIndex, ratio), false);
        }

        public override void NegotiatePreUpscaleResolution(ref Vector2Int preUpscaleResolution,
            Vector2Int postUpscaleResolution)
        {
            if (FrameworkPasses.ViewFor(technique) != null)
            {
                preUpscaleResolution = RenderSize(Settings, postUpscaleResolution);
            }
        }

        public override void RecordRenderGraph(RenderGraph renderGraph, ContextContainer frameData) =>
            FrameworkPasses.Record(renderGraph, frameData, technique, Settings, null);
#endif

#if UNITY_6000_7_OR_NEWER
        public override string upscalerId => id;

        public override bool isSupportedOnDevice => Support.ObstacleTo(technique) == Obstacle.None;

        public override bool supportsAlphaUpscaling => technique.UpscalesAlpha;

        public override bool hasQualityMode => true;

        public override UpscalerResolutionInfo GetResolutionInfo(Vector2Int displayResolution, UpscalerOptions options)
        {
            if (FrameworkPasses.ViewFor(technique) == null)
            {
                return base.GetResolutionInfo(displayResolution, options);
            }
            Size smallest = Resolution.Smallest(new Size(displayResolution.x, displayResolution.y));
            return options != null && options.resolutionMode == UpscalerResolutionMode.CustomScaling
                ? UpscalerResolutionInfo.Range(new Vector2Int(smallest.Width, smallest.Height), displayResolution)
                : UpscalerResolutionInfo.Fixed(RenderSize(SettingsIn(options as TOptions), displayResolution));
        }

        public override float CalculateMipBias(Vector2Int preUpscaleResolution, Vector2Int postUpscaleResolution) =>
            MipBias((float)postUpscaleResolution.x / preUpscaleResolution.x);
#else
        private CallbackPass mipBiasPass;

        private void SetMipBias(RenderGraph graph, ContextContainer frameData)
        {
            UniversalCameraData camera = frameData.Get<UniversalCameraData>();
            Globals.SetMipBias(graph, MipBias((float)camera.camera.pixelWidth / camera.cameraTargetDescriptor.width));
        }
#endif

        private TechniqueSettings SettingsIn(TOptions options) => options != null ? options.Settings : defaults;

        private float MipBias(float ratio) => technique.MipBias(ratio) + Settings.MipBiasOffset;

        // Returns the jitter, and sets the mip bias where URP does not ask for it.
        private Vector2 BeginScene(int frameIndex, float ratio)
        {
            CameraView view = FrameworkPasses.ViewFor(technique);
            if (view == null)
            {
                return default;
            }
#if !UNITY_6000_7_OR_NEWER
            mipBiasPass ??= new CallbackPass(RenderPassEvent.BeforeRenderingPrePasses, SetMipBias);
            view.Renderer.EnqueuePass(mipBiasPass);
#endif
            System.Numerics.Vector2 jitter = technique.Jitter(frameIndex, ratio);
            return new Vector2(jitter.X, jitter.Y);
        }

        private static Vector2Int RenderSize(TechniqueSettings settings, Vector2Int displayResolution)
        {
            var display = new Size(displayResolution.x, displayResolution.y);
            Size size = TechniqueSettings.Scaled(display, settings.CurrentScaleFor(display));
            return new Vector2Int(size.Width, size.Height);
        }
    }
}
#endif
