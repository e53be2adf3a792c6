using System;
using System.Reflection;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.Universal;

namespace Vernier
{
    /// <summary>The upscaler that URP runs beside the feature.</summary>
    internal enum UrpUpscaler
    {
        None,
        Spatial,
        Temporal,
    }

    /// <summary>
    /// All of URP's internal members that Vernier uses. They are looked up by name, so that a URP without them still
    /// compiles, and each caller has another way. URP uses them too, so code stripping keeps them.
    /// </summary>
    internal static class UrpInternals
    {
        private const BindingFlags Member = BindingFlags.Instance | BindingFlags.NonPublic | BindingFlags.Public;

        private static readonly Action<UniversalCameraData, Matrix4x4, Matrix4x4, Matrix4x4> SetMatrices =
            Bind<Action<UniversalCameraData, Matrix4x4, Matrix4x4, Matrix4x4>>(typeof(UniversalCameraData).GetMethod(
                "SetViewProjectionAndJitterMatrix", Member, null,
                new[] { typeof(Matrix4x4), typeof(Matrix4x4), typeof(Matrix4x4) }, null));

        /// <summary>Behave as on a URP that has none of these members.</summary>
        public static bool AreHidden { get; set; }

        /// <summary>Jitters as URP's TAA does, which leaves the camera, culling and motion vectors alone.</summary>
        public static bool TrySetJitter(UniversalCameraData camera, Matrix4x4 jitter)
        {
            if (AreHidden || SetMatrices == null)
            {
                return false;
            }
            SetMatrices(camera, camera.GetViewMatrix(), camera.GetProjectionMatrix(), jitter);
            return true;
        }

#if UNITY_6000_3_OR_NEWER
        public static bool CanSwitchToBackBuffer => true;

        public static void SwitchToBackBuffer(UniversalResourceData resources) =>
            resources.SwitchActiveTexturesToBackbuffer();
#else
        private const int BackBufferId = 1;

        private static readonly Action<UniversalResourceData, int> SetColorId = SetterOf("activeColorID");
        private static readonly Action<UniversalResourceData, int> SetDepthId = SetterOf("activeDepthID");

        public static bool CanSwitchToBackBuffer => !AreHidden && SetColorId != null && SetDepthId != null;

        /// <summary>Tells URP that the camera's target is written, so that it skips its final blit.</summary>
        public static void SwitchToBackBuffer(UniversalResourceData resources)
        {
            SetColorId(resources, BackBufferId);
            SetDepthId(resources, BackBufferId);
        }

        private static Action<UniversalResourceData, int> SetterOf(string name)
        {
            PropertyInfo property = typeof(UniversalResourceData).GetProperty(name, Member);
            bool isKnown = property != null && property.PropertyType.IsEnum &&
                Enum.GetName(property.PropertyType, BackBufferId) == "BackBuffer";
            return isKnown ? Bind<Action<UniversalResourceData, int>>(property.GetSetMethod(true)) : null;
        }
#endif

#if ENABLE_UPSCALER_FRAMEWORK && UNITY_6000_5_OR_NEWER
        private static readonly FieldInfo ActiveUpscaler =
            typeof(UniversalPostProcessingData).GetField("activeUpscaler", Member);

        public static UrpUpscaler UpscalerOf(ContextContainer frameData)
        {
            if (AreHidden || ActiveUpscaler == null)
            {
                // A temporal upscaler makes URP switch TAA on. Failing that, a spatial one cannot be ruled out.
                AntialiasingMode mode = frameData.Get<UniversalCameraData>().antialiasing;
                bool isForced = mode == AntialiasingMode.TemporalAntiAliasing &&
                    mode != VernierCameras.Current.Data.antialiasing;
                return isForced ? UrpUpscaler.Temporal : UrpUpscaler.Spatial;
            }
            if (ActiveUpscaler.GetValue(frameData.Get<UniversalPostProcessingData>()) is not IUpscaler upscaler)
            {
                return UrpUpscaler.None;
            }
            // URP's plain filters are upscalers in name only.
            bool isPlainFilter =
                !upscaler.supportsSharpening && upscaler.GetType().Assembly == typeof(UniversalRenderer).Assembly;
            return upscaler.isTemporal ? UrpUpscaler.Temporal : isPlainFilter ? UrpUpscaler.None : UrpUpscaler.Spatial;
        }
#else
        /// <summary>Here <see cref="AssetOverride"/> has switched it off.</summary>
        public static UrpUpscaler UpscalerOf(ContextContainer frameData) => UrpUpscaler.None;
#endif

#if ENABLE_UPSCALER_FRAMEWORK && UNITY_6000_6_OR_NEWER && !UNITY_6000_7_OR_NEWER
        // Public in 6.5, but 6.7 names upscalers otherwise.
        private static readonly Func<UniversalRenderPipelineAsset, string> GetUpscalerName =
            Bind<Func<UniversalRenderPipelineAsset, string>>(
                typeof(UniversalRenderPipelineAsset).GetProperty("upscalerName", Member)?.GetGetMethod(true));

        /// <summary>Null if it cannot be known.</summary>
        public static string ChosenUpscalerName =>
            AreHidden ? null : GetUpscalerName?.Invoke(UniversalRenderPipeline.asset);
#endif

        private static T Bind<T>(MethodInfo method) where T : Delegate =>
            method == null ? null : (T)Delegate.CreateDelegate(typeof(T), method, throwOnBindFailure: false);
    }
}
