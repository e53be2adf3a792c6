using System;
using UnityEditor;
using UnityEngine;

namespace Vernier
{
    /// <summary>The feature's inspector: presets, the settings that apply, and each camera's status line.</summary>
    [CustomEditor(typeof(VernierFeature))]
    internal sealed class VernierFeatureEditor : Editor
    {
        private static readonly DevicePreset[] Presets = (DevicePreset[])Enum.GetValues(typeof(DevicePreset));

        private VernierFeature Feature => (VernierFeature)target;

        public override void OnInspectorGUI()
        {
            DrawPresets();
            serializedObject.Update();
            DrawSettings(Feature.Settings);
            serializedObject.ApplyModifiedProperties();
            DrawStatus();
        }

        // A preset only fills in the settings. The list shows one for as long as they are its own.
        private void DrawPresets()
        {
            string current = JsonUtility.ToJson(Feature.Settings);
            int shown = Array.FindIndex(Presets, preset => JsonUtility.ToJson(UpscalerSettings.For(preset)) == current);
            string[] names = Array.ConvertAll(Presets, preset => ObjectNames.NicifyVariableName(preset.ToString()));
            int chosen = EditorGUILayout.Popup("Preset", shown, names);
            if (chosen != shown)
            {
                Undo.RecordObject(Feature, "Apply Vernier Preset");
                Feature.Settings = UpscalerSettings.For(Presets[chosen]);
                EditorUtility.SetDirty(Feature);
            }
        }

        private void DrawSettings(UpscalerSettings settings)
        {
            bool mayBeTemporal = settings.Technique is TechniqueChoice.Auto or TechniqueChoice.Quality
                or TechniqueChoice.Fast or TechniqueChoice.Sgsr2;
            DrawField(nameof(settings.Technique));
            DrawField(nameof(settings.AutoBudgetMilliseconds), settings.Technique == TechniqueChoice.Auto);
            DrawField(nameof(settings.Mode));
            DrawField(nameof(settings.RenderScale), settings.Mode == UpscaleMode.Custom);
            DrawField(nameof(settings.Sharpness));
            DrawField(nameof(settings.Precision));
            DrawField(nameof(settings.Placement), mayBeTemporal);
            DrawField(nameof(settings.Motion), mayBeTemporal);
            DrawField(nameof(settings.ReactiveMask), mayBeTemporal);
            DrawField(nameof(settings.MeterExposure), mayBeTemporal);
            DrawField(nameof(settings.Passes), mayBeTemporal);
            DrawField(nameof(settings.SeparateScreenPass), mayBeTemporal);
            DrawField(nameof(settings.MipBiasOffset));
        }

        private void DrawField(string field, bool applies = true)
        {
            if (applies)
            {
                EditorGUILayout.PropertyField(serializedObject.FindProperty($"{VernierFeature.SettingsField}.{field}"));
            }
        }

        private void DrawStatus()
        {
            bool isUsed = false;
            foreach (CameraView view in VernierCameras.All)
            {
                if (view.Camera != null && VernierFeature.On(view.Renderer) == Feature)
                {
                    isUsed = true;
                    EditorGUILayout.HelpBox($"{view.Camera.name}: {view.Status}",
                        view.Status.IsUpscaling ? MessageType.Info : MessageType.Warning);
                }
            }
            if (!isUsed)
            {
                EditorGUILayout.HelpBox("No game camera has rendered with this feature. Open the Game view, and " +
                    "check that the current quality level's URP asset lists this renderer.", MessageType.Info);
            }
        }
    }
}
