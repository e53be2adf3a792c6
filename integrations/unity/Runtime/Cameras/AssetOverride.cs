using UnityEngine.Rendering.Universal;

// With the upscaler framework the filter is obsolete, and from 6.5 ignored, but it is still there.
#pragma warning disable CS0618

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
        private static UpscalingFilterSelection usersFilter;

        /// <summary>The asset's own Render Scale.</summary>
        public static float UsersScale => asset != null ? usersScale : UniversalRenderPipeline.asset.renderScale;

        public static void Apply(float scale)
        {
            Restore();
            asset = UniversalRenderPipeline.asset;
            usersScale = asset.renderScale;
            usersFilter = asset.upscalingFilter;
            asset.renderScale = ourScale = scale;
            // Any other filter may add a pass of URP's own, which would draw over ours.
            asset.upscalingFilter = UpscalingFilterSelection.Linear;
        }

        public static void Restore()
        {
            if (asset != null)
            {
                // A scale that some script has set in the meantime stands.
                asset.renderScale = asset.renderScale == ourScale ? usersScale : asset.renderScale;
                asset.upscalingFilter = usersFilter;
            }
            asset = null;
        }
    }
}
