using System;
using UnityEngine;
using UnityEngine.Rendering.Universal;

namespace Vernier
{
    /// <summary>Upscales the game cameras that use its renderer.</summary>
    [DisallowMultipleRendererFeature("Vernier")]
    [Tooltip("Renders game cameras at a lower resolution, and rebuilds the full picture.")]
    public sealed class VernierFeature : ScriptableRendererFeature
    {
        internal const string SettingsField = nameof(settings);

        [SerializeField] private UpscalerSettings settings = new UpscalerSettings();

        // A player cannot ask for this setting, so each build stores it. True is the safe guess.
        [SerializeField, HideInInspector] private bool buildRotatesDisplay = true;

        /// <summary>They are part of the renderer's asset, so in the editor changes outlast play mode.</summary>
        public UpscalerSettings Settings
        {
            get => settings;
            set => settings = value ?? throw new ArgumentNullException(nameof(value));
        }

        /// <summary>Android's "Apply display rotation during rendering".</summary>
        internal bool BuildRotatesDisplay
        {
            get => buildRotatesDisplay;
            set => buildRotatesDisplay = value;
        }

        public override void Create() => VernierCameras.Watch();

        public override void AddRenderPasses(ScriptableRenderer renderer, ref RenderingData renderingData)
        {
            CameraView view = VernierCameras.Current;
            if (view != null && view.Camera == renderingData.cameraData.camera)
            {
                view.Feature.Enqueue(this, ref renderingData.cameraData);
            }
        }

        /// <summary>The active feature of one of the current asset's renderers, or null.</summary>
        internal static VernierFeature On(ScriptableRenderer renderer)
        {
            ScriptableRendererData data = DataOf(renderer);
            for (int i = 0; data != null && i < data.rendererFeatures.Count; i++)
            {
                if (data.rendererFeatures[i] is VernierFeature feature && feature.isActive)
                {
                    return feature;
                }
            }
            return null;
        }

        /// <summary>The asset of one of the current URP asset's renderers, or null.</summary>
        internal static ScriptableRendererData DataOf(ScriptableRenderer renderer)
        {
            UniversalRenderPipelineAsset asset = UniversalRenderPipeline.asset;
            for (int i = 0; renderer != null && asset != null && i < asset.renderers.Length; i++)
            {
                if (asset.renderers[i] == renderer)
                {
                    return asset.rendererDataList[i];
                }
            }
            return null;
        }
    }
}
