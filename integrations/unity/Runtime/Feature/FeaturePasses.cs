using System;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;
using UnityEngine.Rendering.Universal;

namespace Vernier
{
    using Core;

    /// <summary>What the renderer feature does for one camera, in the order of URP's frame.</summary>
    internal sealed class FeaturePasses : IDisposable
    {
        // The last moments of their ranges, so that other features find colour and depth of one size.
        private const RenderPassEvent JustBeforePostProcessing = RenderPassEvent.AfterRenderingPostProcessing - 1;
        private const RenderPassEvent JustBeforeFinalBlit = RenderPassEvent.AfterRendering - 1;

        private readonly CameraView view;
        private readonly CallbackPass plan, scene, mask, upscale, check;

        // Older URPs take only a pass at exactly this event as a reason to keep post-processing off the screen.
        private readonly CallbackPass keepOffScreen =
            new CallbackPass(RenderPassEvent.AfterRenderingPostProcessing, null);

        private VernierFeature activeFeature;
        private Technique technique;
        private long frameIndex;
        private Matrix4x4? projectionToSet;
        private bool postProcessingShrinks;

        public FeaturePasses(CameraView view)
        {
            this.view = view;
            plan = new CallbackPass(RenderPassEvent.BeforeRendering, Plan);
            scene = new CallbackPass(RenderPassEvent.BeforeRenderingPrePasses, SetUpScene);
            mask = new CallbackPass(RenderPassEvent.AfterRenderingTransparents, RecordMask);
            upscale = new CallbackPass(JustBeforeFinalBlit, RecordUpscale);
            check = new CallbackPass(RenderPassEvent.AfterRendering, CheckPostProcessing);
        }

        public StackHandover Stack { get; } = new StackHandover();

        /// <summary>This frame's render scale, or 0 if the feature leaves the camera alone.</summary>
        public float Scale { get; private set; }

        public bool HasOverlays { get; private set; }

        private bool IsPlanned { get; set; }

        private bool IsBeforePostProcessing => view.Status.Placement == Placement.BeforePostProcessing;

        /// <summary>Chooses the technique and the scale. The feature may be null.</summary>
        public void Begin(VernierFeature feature)
        {
            activeFeature = null;
            HasOverlays = IsPlanned = false;
            Scale = 0;
            if (feature == null)
            {
                return;
            }
            Obstacle obstacle = Obstacles.ToAnyTechnique(view);
            obstacle = obstacle == Obstacle.None ? ChooseTechnique(feature.Settings) : obstacle;
            if (obstacle != Obstacle.None)
            {
                view.Status.Obstacle = obstacle;
                return;
            }
            activeFeature = feature;
            HardwareScaling.Suspend(view.Camera);
            Scale = feature.Settings.CurrentScaleFor(view.DisplaySize);
        }

        public void Enqueue(VernierFeature feature, ref CameraData camera)
        {
            if (feature != activeFeature)
            {
                return;
            }
            HasOverlays = !camera.resolveFinalTarget;
            if (!HasOverlays)
            {
                Stack.Dispose();
            }
            view.Status.Placement = Place(ref camera);
            // Temporal techniques read the depth attachment itself, which saves URP's copy of it.
            ScriptableRenderPassInput inputs = ScriptableRenderPassInput.None;
            if (technique.Temporal && feature.Settings.Motion == MotionSource.MotionVectors)
            {
                inputs |= ScriptableRenderPassInput.Motion | ScriptableRenderPassInput.Depth;
            }
            if (HasOverlays && StackHandover.NeedsDepth(view.Data))
            {
                inputs |= ScriptableRenderPassInput.Depth;
            }
            // The 2D Renderer ignores requiresIntermediateTexture, and runs no later event before its final blit.
            upscale.ConfigureInput(view.Is2D ? ScriptableRenderPassInput.Color : inputs);
            upscale.renderPassEvent = view.Is2D ? RenderPassEvent.AfterRenderingPostProcessing
                : IsBeforePostProcessing ? JustBeforePostProcessing : JustBeforeFinalBlit;

            view.Renderer.EnqueuePass(plan);
            view.Renderer.EnqueuePass(scene);
            if (feature.Settings.ReactiveMask && technique.TakesReactiveMask)
            {
                view.Renderer.EnqueuePass(mask);
            }
            view.Renderer.EnqueuePass(upscale);
            view.Renderer.EnqueuePass(IsBeforePostProcessing ? check : keepOffScreen);
        }

        public void Dispose()
        {
            Stack.Dispose();
            postProcessingShrinks = false;
        }

        private Obstacle ChooseTechnique(UpscalerSettings settings)
        {
            Obstacle toTemporal = view.Is2D ? Obstacle.TemporalIn2D
                : Obstacles.HasMsaa(view) ? Obstacle.Msaa
                : Obstacles.HasTaa(view) ? Obstacle.Taa : Obstacle.None;
            bool colorOnly = toTemporal != Obstacle.None;
            view.Status.Technique = technique = view.Chooser.TechniqueFor(settings, view.DisplaySize, colorOnly);
            if (colorOnly && !view.Is2D && settings.Technique == TechniqueChoice.Auto)
            {
                view.Status.Note = "With MSAA and TAA off, Auto could choose a temporal technique.";
            }
            return colorOnly && technique.Temporal ? toTemporal : Support.ObstacleTo(technique);
        }

        private Placement Place(ref CameraData camera)
        {
            bool isChosen = activeFeature.Settings.Placement == Placement.BeforePostProcessing;
            if (!technique.Temporal || !camera.postProcessEnabled || !(isChosen || Frames.HasDistortion()))
            {
                return Placement.AfterPostProcessing;
            }
            bool shrinks = postProcessingShrinks;
#if !UNITY_6000_3_OR_NEWER
            shrinks |= camera.antialiasing == AntialiasingMode.FastApproximateAntialiasing;
#endif
            string whyAfter = HasOverlays ? "A camera stack is upscaled after the base camera's post-processing."
                : Frames.HasDepthOfField() ? "Depth of Field needs the render size, so Vernier runs after it."
                : shrinks ? "With FXAA or a later pass, this URP post-processes at render size."
                : null;
            string whyBefore = isChosen ? null : "Distortion parts pixels from their motion, so Vernier runs first.";
            view.Status.Note = whyAfter ?? whyBefore;
            return whyAfter == null ? Placement.BeforePostProcessing : Placement.AfterPostProcessing;
        }

        // All that can fail comes before the jitter, so that a frame which is not upscaled does not shake.
        private void Plan(RenderGraph graph, ContextContainer frameData)
        {
            UniversalCameraData camera = frameData.Get<UniversalCameraData>();
            UrpUpscaler other = camera.postProcessEnabled ? UrpInternals.UpscalerOf(frameData) : UrpUpscaler.None;
            if (other == UrpUpscaler.Temporal)
            {
                view.Status.Obstacle = Obstacle.OtherUpscaler;
                return;
            }
            Frame frame = Frames.Describe(view, camera, technique, activeFeature.Settings);
            frame.Jitter = technique.Jitter(frameIndex++, Ratio);
            if (IsBeforePostProcessing)
            {
                frame.Exposure *= Frames.PostExposure();
            }
            else if (!HasOverlays)
            {
                FinalBlit.Describe(camera, ref frame);
                // In 2D other features' passes may follow at the same event, and could not read the screen.
                view.Status.IsFinalBlit = other == UrpUpscaler.None && !view.Is2D &&
                    FinalBlit.TryTakeOver(activeFeature, camera, ref frame, ref view.Status);
            }
            IsPlanned = Frames.Plan(view, view.Upscale, technique, frame);
            if (IsPlanned)
            {
                view.Upscale.RecordWarmUp(graph, OutputFormat(camera));
                Jitter(camera, frame);
            }
        }

        private float Ratio => (float)view.Status.DisplaySize.Width / view.Status.RenderSize.Width;

        private GraphicsFormat OutputFormat(UniversalCameraData camera) =>
            view.Status.IsFinalBlit ? FinalBlit.FormatOf(camera) : camera.cameraTargetDescriptor.graphicsFormat;

        private void Jitter(UniversalCameraData camera, in Frame frame)
        {
            projectionToSet = null;
            if (!technique.Temporal)
            {
                return;
            }
            Matrix4x4 jitter = Matrix4x4.Translate(new Vector3(
                2 * frame.Jitter.X / frame.RenderSize.Width, 2 * frame.Jitter.Y / frame.RenderSize.Height, 0));
            if (!UrpInternals.TrySetJitter(camera, jitter))
            {
                projectionToSet = jitter * camera.GetProjectionMatrix();
            }
        }

        // URP sets up the camera again after its shadows, which is why this comes later than the plan.
        private void SetUpScene(RenderGraph graph, ContextContainer frameData)
        {
            if (!IsPlanned)
            {
                return;
            }
            Globals.SetMipBias(graph, technique.MipBias(Ratio) + activeFeature.Settings.MipBiasOffset);
            if (projectionToSet is Matrix4x4 projection)
            {
                Globals.SetMatrices(graph, frameData.Get<UniversalCameraData>().GetViewMatrix(), projection);
            }
        }

        private void RecordMask(RenderGraph graph, ContextContainer frameData)
        {
            if (IsPlanned)
            {
                UniversalResourceData resources = frameData.Get<UniversalResourceData>();
                view.Upscale.RecordMask(graph, resources.cameraColor, resources.cameraOpaqueTexture);
            }
        }

        private void RecordUpscale(RenderGraph graph, ContextContainer frameData)
        {
            if (!IsPlanned)
            {
                return;
            }
            UniversalCameraData camera = frameData.Get<UniversalCameraData>();
            UniversalResourceData resources = frameData.Get<UniversalResourceData>();
            Size size = view.Status.DisplaySize;
            GraphicsFormat format = OutputFormat(camera);
            TextureHandle output = view.Status.IsFinalBlit ? resources.backBufferColor
                : HasOverlays ? Stack.Keep(graph, resources, size, format, StackHandover.NeedsDepth(view.Data))
                : Textures.Transient(graph, "Vernier output", size, format, true);
            view.Upscale.Record(graph, resources.cameraColor, resources.cameraDepth, resources.motionVectorColor,
                output);
            if (view.Status.IsFinalBlit)
            {
                UrpInternals.SwitchToBackBuffer(resources);
            }
            else if (!HasOverlays)
            {
                resources.cameraColor = output;
                camera.cameraTargetDescriptor.width = size.Width;
                camera.cameraTargetDescriptor.height = size.Height;
                Globals.SetScreenSize(graph, size);
            }
        }

        // Before 6.3, post-processing that another feature keeps from the screen ends in a texture of the render size.
        // URP shows a feature no other's passes, so this is found out by trying.
        private void CheckPostProcessing(RenderGraph graph, ContextContainer frameData)
        {
            TextureHandle color = frameData.Get<UniversalResourceData>().cameraColor;
            postProcessingShrinks |= IsPlanned && graph.GetTextureDesc(color).width < view.Status.DisplaySize.Width;
        }
    }
}
