#if ENABLE_UPSCALER_FRAMEWORK && UNITY_6000_3_OR_NEWER
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;
using UnityEngine.Rendering.Universal;

namespace Vernier
{
    using Core;

    /// <summary>What an IUpscaler does for the camera that is rendering, in any shape of that interface.</summary>
    internal static class FrameworkPasses
    {
        /// <summary>The camera that is rendering, or null if it cannot be upscaled: its status says why.</summary>
        public static CameraView ViewFor(Technique technique) =>
            VernierCameras.Current is CameraView view && Admit(technique, view) ? view : null;

#if UNITY_6000_6_OR_NEWER && !UNITY_6000_7_OR_NEWER
        /// <summary>Of the upscalers that URP has made, by name.</summary>
        public static Dictionary<string, Technique> Techniques { get; } = new Dictionary<string, Technique>();

        /// <summary>This URP may never call an upscaler that it will not run, so the asset is asked.</summary>
        public static void BeginUnasked(CameraView view)
        {
            if (UrpInternals.ChosenUpscalerName is string name && Techniques.TryGetValue(name, out Technique technique))
            {
                Admit(technique, view);
            }
        }
#endif

        public static void Record(RenderGraph graph, ContextContainer frameData, Technique technique,
            TechniqueSettings settings, Upscale contextsOwn)
        {
            CameraView view = ViewFor(technique);
            if (view == null)
            {
                return;
            }
#if UNITY_6000_6_OR_NEWER && !UNITY_6000_7_OR_NEWER
            // Unity replaced the method that asks for a size at some time during 6.6, so neither can be relied on.
            view.ScaleForNextFrame = settings.CurrentScaleFor(view.DisplaySize);
#endif
            Upscale upscale = contextsOwn ?? view.Upscale;
            UpscalingIO io = frameData.Get<UpscalingIO>();
            UniversalCameraData camera = frameData.Get<UniversalCameraData>();
            Frame frame = Frames.Describe(view, camera, technique, settings);
            // io.resetHistory is left out. URP also sets it for each new render size, and the view has seen the cuts.
            frame.Jitter = JitterOf(camera, frame.RenderSize);
            frame.Exposure *= Frames.PostExposure();
            view.Status.Placement = Placement.BeforePostProcessing;
            if (frame.Options.ReactiveMask && Frames.HasDepthOfField())
            {
                frame.Options.ReactiveMask = false;
                view.Status.Note = "The reactive mask is zero, as Depth of Field has already blurred the colour.";
            }
            if (!Frames.Plan(view, upscale, technique, frame))
            {
                return;
            }
            GraphicsFormat format = graph.GetTextureDesc(io.cameraColor).format;
            TextureHandle output = Textures.Transient(graph, "Vernier output", frame.DisplaySize, format, true);
            upscale.RecordWarmUp(graph, format);
            upscale.RecordMask(graph, io.cameraColor, frameData.Get<UniversalResourceData>().cameraOpaqueTexture);
            upscale.Record(graph, io.cameraColor, io.cameraDepth, io.motionVectorColor, output);
            io.cameraColor = output;
        }

        private static bool Admit(Technique technique, CameraView view)
        {
            Obstacle obstacle = ObstacleTo(technique, view);
            if (obstacle != Obstacle.None)
            {
                view.Status.Obstacle = obstacle;
                return false;
            }
            HardwareScaling.Suspend(view.Camera);
            return true;
        }

        private static Obstacle ObstacleTo(Technique technique, CameraView view)
        {
            Obstacle general = Obstacles.ToAnyTechnique(view);
            return general != Obstacle.None ? general
                : view.Is2D ? Obstacle.TemporalIn2D
                : !Obstacles.HasPostProcessing(view) ? Obstacle.PostProcessingOff
                : Obstacles.HasStack(view) ? Obstacle.CameraStack
                : Obstacles.HasMsaa(view) ? Obstacle.Msaa
                : UniversalRenderPipeline.asset.renderScale > 1 ? Obstacle.Supersampling
                : Support.ObstacleTo(technique);
        }

        // Read back from the matrices, which cannot be wrong. Before 6.6 URP does not say what it applied, and the
        // frame index that it gives is not the one that it jittered by once a script has reset the history.
        private static System.Numerics.Vector2 JitterOf(UniversalCameraData camera, Size renderSize)
        {
            Matrix4x4 plain = camera.camera.projectionMatrix, jittered = camera.GetProjectionMatrix();
            Vector4 w = plain.GetRow(3);
            float Along(int row, int pixels)
            {
                float inClipSpace = Vector4.Dot(jittered.GetRow(row) - plain.GetRow(row), w) / Vector4.Dot(w, w);
                return Mathf.Clamp(inClipSpace * pixels / 2, -0.5f, 0.5f);
            }
            return new System.Numerics.Vector2(Along(0, renderSize.Width), Along(1, renderSize.Height));
        }
    }
}
#endif
