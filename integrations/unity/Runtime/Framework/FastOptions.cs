#if ENABLE_UPSCALER_FRAMEWORK && UNITY_6000_3_OR_NEWER
using UnityEngine.Scripting;

namespace Vernier
{
    using Core;

    public sealed class FastOptions : FrameworkOptions { }

    [Preserve]
    public sealed class FastUpscaler : FrameworkUpscaler<FastOptions>
    {
        public const string Id = "Vernier Fast";

        [Preserve] public FastUpscaler() : this(null) { }

        [Preserve] public FastUpscaler(FastOptions options) : base(Id, Upscaler.Fast, options) { }
    }
}
#endif
