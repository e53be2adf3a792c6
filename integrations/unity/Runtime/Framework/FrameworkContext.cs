#if ENABLE_UPSCALER_FRAMEWORK && UNITY_6000_6_OR_NEWER
using UnityEngine;
using UnityEngine.Rendering;

namespace Vernier
{
    /// <summary>One camera's history, in the keeping of URP.</summary>
    internal sealed class FrameworkContext : IUpscalerContext
    {
        public FrameworkContext(Vector2Int displayResolution) => createdForDisplayResolution = displayResolution;

        public Upscale Upscale { get; } = new Upscale();

        public Vector2Int createdForDisplayResolution { get; }

        public int lastUsedFrame { get; set; }

        // Every option may change with any frame.
        public bool IsValidForOptions(UpscalerOptions options) => true;

        public void Cleanup(CommandBuffer cmd) => Upscale.Dispose();
    }
}
#endif
