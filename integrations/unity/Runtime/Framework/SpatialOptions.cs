#if ENABLE_UPSCALER_FRAMEWORK && UNITY_6000_3_OR_NEWER
using UnityEngine.Scripting;

namespace Vernier
{
    using Core;

    public sealed class SpatialOptions : FrameworkOptions { }

    [Preserve]
    public sealed class SpatialUpscaler : FrameworkUpscaler<SpatialOptions>
    {
        public const string Id = "Vernier Spatial";

        [Preserve] public SpatialUpscaler() : this(null) { }

        [Preserve] public SpatialUpscaler(SpatialOptions options) : base(Id, Upscaler.Spatial, options) { }
    }
}
#endif
