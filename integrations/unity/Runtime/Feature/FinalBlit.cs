using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using UnityEngine.Rendering.Universal;

namespace Vernier
{
    using Core;

    /// <summary>Decides whether an upscale after post-processing can write the camera's target itself.</summary>
    internal static class FinalBlit
    {
        /// <summary>Says what the colour holds once nothing but its target follows.</summary>
        public static void Describe(UniversalCameraData camera, ref Frame frame)
        {
            if (camera.isHDROutputActive)
            {
                // Post-processing has scaled it to nits.
                frame.Exposure /= camera.postProcessEnabled ? camera.hdrDisplayInformation.paperWhiteNits : 1;
            }
            else
            {
                frame.Options.ToneMapped = !GraphicsFormatUtility.IsHDRFormat(FormatOf(camera));
            }
        }

        public static GraphicsFormat FormatOf(UniversalCameraData camera) => camera.targetTexture != null
            ? camera.targetTexture.graphicsFormat : SystemInfo.GetGraphicsFormat(DefaultFormat.LDR);

        /// <summary>Fits the frame to the target, unless URP's last pass has more to do than to copy.</summary>
        public static bool TryTakeOver(VernierFeature feature, UniversalCameraData camera, ref Frame frame,
            ref UpscalerStatus status)
        {
            // FXAA and TAA's sharpening run in that pass.
            bool filters = camera.postProcessEnabled && camera.antialiasing is
                AntialiasingMode.FastApproximateAntialiasing or AntialiasingMode.TemporalAntiAliasing;
            if (filters || !camera.isDefaultViewport || camera.isHDROutputActive || camera.captureActions != null ||
                !UrpInternals.CanSwitchToBackBuffer)
            {
                return false;
            }
            if (camera.targetTexture != null)
            {
                frame.Options.OffScreen = camera.targetTexture.antiAliasing > 1;
                return true;
            }
            if (Display.main.requiresSrgbBlitToBackbuffer)
            {
                return false;
            }
            if (feature.BuildRotatesDisplay && IsAndroidVulkan)
            {
                status.Note ??= "Turning off Apply Display Rotation During Rendering would save URP's final blit.";
                return false;
            }
            frame.FlipOutput = SystemInfo.graphicsUVStartsAtTop;
            frame.Options.OffScreen = feature.Settings.SeparateScreenPass || !ScreenSharesAPass(frame.DisplaySize);
            return true;
        }

        private static bool IsAndroidVulkan => Application.platform == RuntimePlatform.Android &&
            SystemInfo.graphicsDeviceType == GraphicsDeviceType.Vulkan;

        private static bool ScreenSharesAPass(Size display) =>
            Screen.width == display.Width && Screen.height == display.Height && Screen.msaaSamples <= 1 &&
            UniversalRenderPipeline.asset.msaaSampleCount <= 1 &&
#if UNITY_6000_5_OR_NEWER
            SystemInfo.supportsBackbufferInMultipleRenderTargets;
#else
            IsAndroidVulkan; // Unity cannot be asked, and only there is it known to have been done
#endif
    }
}
