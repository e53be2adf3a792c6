using UnityEditor;
using UnityEditor.Build;
using UnityEditor.Build.Reporting;
using UnityEngine.Rendering.Universal;

namespace Vernier
{
    /// <summary>Tells each feature whether an Android build turns its screen, which no player can ask.</summary>
    internal sealed class DisplayRotationRecorder : IPreprocessBuildWithReport
    {
        public int callbackOrder => 0;

        public void OnPreprocessBuild(BuildReport report)
        {
            foreach (string guid in AssetDatabase.FindAssets("t:" + nameof(UniversalRendererData)))
            {
                string path = AssetDatabase.GUIDToAssetPath(guid);
                var renderer = AssetDatabase.LoadAssetAtPath<ScriptableRendererData>(path);
                foreach (ScriptableRendererFeature each in renderer.rendererFeatures)
                {
                    if (each is VernierFeature feature &&
                        feature.BuildRotatesDisplay != PlayerSettings.vulkanEnablePreTransform)
                    {
                        feature.BuildRotatesDisplay = PlayerSettings.vulkanEnablePreTransform;
                        EditorUtility.SetDirty(feature);
                        AssetDatabase.SaveAssetIfDirty(feature);
                    }
                }
            }
        }
    }
}
