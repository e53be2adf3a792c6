#if ENABLE_UPSCALER_FRAMEWORK && UNITY_6000_3_OR_NEWER
using UnityEngine.Scripting;

namespace Vernier
{
    using Core;

    public sealed class Fsr1Options : FrameworkOptions { }

    [Preserve]
    public sealed class Fsr1Upscaler : FrameworkUpscaler<Fsr1Options>
    {
        public const string Id = "Vernier FSR 1";

        [Preserve] public Fsr1Upscaler() : this(null) { }

        [Preserve] public Fsr1Upscaler(Fsr1Options options) : base(Id, Upscaler.Fsr1, options) { }
    }
}
#endif
