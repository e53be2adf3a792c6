#if ENABLE_UPSCALER_FRAMEWORK && UNITY_6000_3_OR_NEWER
using UnityEngine.Scripting;

namespace Vernier
{
    using Core;

    public sealed class Sgsr2Options : FrameworkOptions { }

    [Preserve]
    public sealed class Sgsr2Upscaler : FrameworkUpscaler<Sgsr2Options>
    {
        public const string Id = "Vernier SGSR2";

        [Preserve] public Sgsr2Upscaler() : this(null) { }

        [Preserve] public Sgsr2Upscaler(Sgsr2Options options) : base(Id, Upscaler.Sgsr2, options) { }
    }
}
#endif
