using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using UnityEngine.Rendering.Universal;

namespace Vernier
{
    using Core;

    /// <summary>Describes URP's camera to the core.</summary>
    internal static class Frames
    {
        private const string NoOpaqueTexture =
            "The reactive mask is zero: turn on Opaque Texture in the URP asset, with Opaque Downsampling at None.";

        /// <summary>A frame of the scene's own colour, without jitter. Starts the view's status too.</summary>
        public static Frame Describe(CameraView view, UniversalCameraData camera, Technique technique,
            TechniqueSettings settings)
        {
            RenderTextureDescriptor target = camera.cameraTargetDescriptor;
            bool wantsMask = settings.ReactiveMask && technique.TakesReactiveMask;
            // A downsampled copy differs from the scene at every edge.
            bool hasOpaqueColor = camera.requiresOpaqueTexture &&
                UniversalRenderPipeline.asset.opaqueDownsampling == Downsampling.None;
            // Any 8-bit target has alpha, but few screens show it.
            bool alphaIsSeen = camera.targetTexture != null || Graphics.preserveFramebufferAlpha;
            bool meters = settings.MeterExposure && technique.MetersExposure &&
                SystemInfo.IsFormatSupported(GraphicsFormat.R32G32B32A32_SFloat, GraphicsFormatUsage.Render);
            var frame = new Frame
            {
                RenderSize = new Size(target.width, target.height),
                DisplaySize = view.DisplaySize,
                Exposure = meters ? 0 : 1, // callers multiply it, so 0 lasts
                Sharpness = settings.Sharpness > 0 ? Mathf.Min(settings.Sharpness, 1) : 0,
                View = ToCore(camera.GetViewMatrix()),
                Projection = ToCore(view.Camera.projectionMatrix),
                ReversedDepth = SystemInfo.usesReversedZBuffer,
                Reset = view.IsCut,
                Options = new Options
                {
                    ToneMapped = !GraphicsFormatUtility.IsHDRFormat(target.graphicsFormat),
                    MotionImage = technique.Temporal && settings.Motion == MotionSource.MotionVectors,
                    ReactiveMask = wantsMask && hasOpaqueColor,
                    UpscaleAlpha = camera.isAlphaOutputEnabled && alphaIsSeen,
                    HalfPrecision = view.Chooser.IsHalf(settings.Precision),
                    Passes = settings.Passes,
                },
            };
            view.Status.Technique = technique;
            view.Status.RenderSize = frame.RenderSize;
            view.Status.DisplaySize = frame.DisplaySize;
            if (wantsMask && !hasOpaqueColor)
            {
                view.Status.Note = NoOpaqueTexture;
            }
            return frame;
        }

        /// <summary>Plans a frame, and puts the outcome in the view's status.</summary>
        public static bool Plan(CameraView view, Upscale upscale, Technique technique, in Frame frame)
        {
            string refusal = upscale.Plan(technique, frame);
            if (refusal != null)
            {
                view.Status.Obstacle = Obstacle.RefusedFrame;
                view.Status.Note = refusal;
                return false;
            }
            view.IsCut = false;
            view.Status.Obstacle = Obstacle.None;
            view.Status.Form = upscale.Form;
            return true;
        }

        /// <summary>The factor that post-processing is going to apply before its tone mapping.</summary>
        public static float PostExposure() =>
            Mathf.Pow(2, VolumeManager.instance.stack.GetComponent<ColorAdjustments>().postExposure.value);

        public static bool HasDepthOfField() => VolumeManager.instance.stack.GetComponent<DepthOfField>().IsActive();

        public static bool HasDistortion() => VolumeManager.instance.stack.GetComponent<LensDistortion>().IsActive() ||
            VolumeManager.instance.stack.GetComponent<PaniniProjection>().IsActive();

        private static System.Numerics.Matrix4x4 ToCore(Matrix4x4 m) => new System.Numerics.Matrix4x4(
            m.m00, m.m10, m.m20, m.m30, m.m01, m.m11, m.m21, m.m31,
            m.m02, m.m12, m.m22, m.m32, m.m03, m.m13, m.m23, m.m33);
    }
}
