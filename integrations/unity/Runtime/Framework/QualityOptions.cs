#if ENABLE_UPSCALER_FRAMEWORK && UNITY_6000_3_OR_NEWER
using UnityEngine.Scripting;

namespace Vernier
{
    using Core;

    public sealed class QualityOptions : FrameworkOptions { }

    [Preserve]
    public sealed class QualityUpscaler : FrameworkUpscaler<QualityOptions>
    {
        public const string Id = "Vernier Quality";

        [Preserve] public QualityUpscaler() : this(null) { }

        [Preserve] public QualityUpscaler(QualityOptions options) : base(Id, Upscaler.Quality, options) { }
    }
}
#endif
