#if ENABLE_UPSCALER_FRAMEWORK && UNITY_6000_3_OR_NEWER
using UnityEngine.Rendering;

namespace Vernier
{
    /// <summary>
    /// What a URP asset stores for one of Vernier's upscalers. It keeps one object of each type, and Unity finds a
    /// type by the name of its file, so each upscaler has a class and a file of its own.
    /// </summary>
    public abstract class FrameworkOptions : UpscalerOptions
    {
        public TechniqueSettings Settings = new TechniqueSettings();
    }
}
#endif
