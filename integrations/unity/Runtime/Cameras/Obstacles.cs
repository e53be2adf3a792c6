using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using UnityEngine.Rendering.Universal;

namespace Vernier
{
    /// <summary>What can be told of a camera before URP has chosen its size.</summary>
    internal static class Obstacles
    {
        public static Obstacle ToAnyTechnique(CameraView view)
        {
            RenderTexture target = view.Camera.targetTexture;
            if (IsCompatibilityMode())
            {
                return Obstacle.CompatibilityMode;
            }
            // URP passes every camera's render scale on to the headset, so even one that does not draw to it is left.
            if (XRSystem.displayActive)
            {
                return Obstacle.Xr;
            }
            Obstacle ofRenderer = view.Renderer is UniversalRenderer ? Obstacle.None : OfOtherRenderer(view);
            if (ofRenderer != Obstacle.None)
            {
                return ofRenderer;
            }
#if UNITY_6000_5_OR_NEWER
            // URP then throws at any pass that samples the camera's colour.
            if (VernierFeature.DataOf(view.Renderer) is UniversalRendererData { tileOnlyMode: true })
            {
                return Obstacle.TileOnlyMode;
            }
#endif
            bool targetIsUnfit = target != null && (target.dimension != TextureDimension.Tex2D ||
                target.graphicsFormat == GraphicsFormat.None ||
                (target.useDynamicScale && HardwareScaling.IsShrinking));
            return targetIsUnfit ? Obstacle.TargetTexture : Obstacle.None;
        }

        public static bool HasMsaa(CameraView view)
        {
            RenderTexture target = view.Camera.targetTexture;
            return view.Camera.allowMSAA && UniversalRenderPipeline.asset.msaaSampleCount > 1 &&
                view.Renderer.supportedRenderingFeatures.msaa && (target == null || target.antiAliasing > 1);
        }

        public static bool HasPostProcessing(CameraView view) => view.Data != null && view.Data.renderPostProcessing;

        /// <summary>URP gives up TAA for a camera with a stack, even if no overlay camera in it is enabled.</summary>
        public static bool HasStack(CameraView view) => view.Data != null && view.Data.cameraStack.Count > 0;

        public static bool HasTaa(CameraView view) => HasPostProcessing(view) && !HasStack(view) &&
            view.Data.antialiasing == AntialiasingMode.TemporalAntiAliasing;

        private static Obstacle OfOtherRenderer(CameraView view)
        {
#if UNITY_6000_3_OR_NEWER
            // In 2D, overlay cameras draw into their base's textures, and a Pixel Perfect Camera sets its own size.
            return !view.Is2D ? Obstacle.OtherRenderer
                : HasStack(view) ? Obstacle.StackIn2D
                : view.Camera.TryGetComponent(out PixelPerfectCamera pixelArt) && pixelArt.enabled
                    ? Obstacle.PixelPerfectCamera : Obstacle.None;
#else
            // This 2D Renderer chooses what to copy to the screen before any feature could replace it.
            return Obstacle.OtherRenderer;
#endif
        }

        private static bool IsCompatibilityMode() =>
#if UNITY_6000_4_OR_NEWER
            false;
#else
            GraphicsSettings.TryGetRenderPipelineSettings(out RenderGraphSettings settings) &&
            settings.enableRenderCompatibilityMode;
#endif
    }
}
