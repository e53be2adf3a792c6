#if ENABLE_UPSCALER_FRAMEWORK && UNITY_6000_3_OR_NEWER
using UnityEngine.Scripting;

namespace Vernier
{
    using Core;

    public sealed class BilinearOptions : FrameworkOptions { }

    [Preserve]
    public sealed class BilinearUpscaler : FrameworkUpscaler<BilinearOptions>
    {
        public const string Id = "Vernier Bilinear";

        [Preserve] public BilinearUpscaler() : this(null) { }

        [Preserve] public BilinearUpscaler(BilinearOptions options) : base(Id, Upscaler.Bilinear, options) { }
    }
}
#endif
