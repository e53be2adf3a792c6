// From 6.5 on the upscaler framework ignores the filter, and a later URP may drop it.
#if !(ENABLE_UPSCALER_FRAMEWORK && UNITY_6000_5_OR_NEWER)
#define URP_HAS_FILTER
#endif

using UnityEngine.Rendering.Universal;

namespace Vernier
{
    /// <summary>
    /// Gives one camera a render scale of its own. URP reads the scale from its asset just after
    /// beginCameraRendering, so the asset holds ours only while that camera renders, and is never saved with it.
    /// </summary>
    internal static class AssetOverride
    {
        private static UniversalRenderPipelineAsset asset;
        private static float usersScale, ourScale;
#if URP_HAS_FILTER
        private static UpscalingFilterSelection usersFilter;
#endif

        /// <summary>The asset's own Render Scale.</summary>
        public static float UsersScale => asset != null ? usersScale : UniversalRenderPipeline.asset.renderScale;

        public static void Apply(float scale)
        {
            Restore();
            asset = UniversalRenderPipeline.asset;
            usersScale = asset.renderScale;
            asset.renderScale = ourScale = scale;
#if URP_HAS_FILTER
            // Any other filter may add a pass of URP's own, which would draw over ours.
            usersFilter = asset.upscalingFilter;
            asset.upscalingFilter = UpscalingFilterSelection.Linear;
#endif
        }

        public static void Restore()
        {
            if (asset != null)
            {
                // A scale that some script has set in the meantime stands.
                asset.renderScale = asset.renderScale == ourScale ? usersScale : asset.renderScale;
#if URP_HAS_FILTER
                asset.upscalingFilter = usersFilter;
#endif
            }
            asset = null;
        }
    }
}
