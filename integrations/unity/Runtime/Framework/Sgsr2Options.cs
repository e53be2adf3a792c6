#if ENABLE_UPSCALER_FRAMEWORK && UNITY_6000_3_OR_NEWER
using UnityEngine.Scripting;
using Vernier.Core;

namespace Vernier
{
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
