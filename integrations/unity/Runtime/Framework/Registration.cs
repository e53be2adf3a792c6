#if ENABLE_UPSCALER_FRAMEWORK && UNITY_6000_3_OR_NEWER
using UnityEngine;
using UnityEngine.Rendering;

namespace Vernier
{
    /// <summary>Puts the upscalers in URP's list. Assets store their ids, which must never change.</summary>
    internal static class Registration
    {
#if UNITY_EDITOR
        [UnityEditor.InitializeOnLoadMethod]
#endif
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.BeforeSceneLoad)]
        internal static void RegisterAll()
        {
            Register<QualityUpscaler, QualityOptions>(QualityUpscaler.Id);
            Register<FastUpscaler, FastOptions>(FastUpscaler.Id);
            Register<SpatialUpscaler, SpatialOptions>(SpatialUpscaler.Id);
            Register<BilinearUpscaler, BilinearOptions>(BilinearUpscaler.Id);
            Register<Sgsr2Upscaler, Sgsr2Options>(Sgsr2Upscaler.Id);
            Register<Fsr1Upscaler, Fsr1Options>(Fsr1Upscaler.Id);
        }

        private static void Register<TUpscaler, TOptions>(string id)
            where TUpscaler : FrameworkUpscaler<TOptions> where TOptions : FrameworkOptions =>
#if UNITY_6000_7_OR_NEWER
            UpscalerRegistry.Register<TUpscaler, TOptions>(id, id); // older assets hold the name, so that is the id
#else
            UpscalerRegistry.Register<TUpscaler, TOptions>(id);
#endif
    }
}
#endif
