using System;
using UnityEngine;

namespace Vernier.Samples
{
    /// <summary>
    /// Put this on any object. It edits a copy of the settings of the main camera's Vernier feature, and puts the
    /// originals back when it is disabled.
    /// </summary>
    [AddComponentMenu("Rendering/Vernier Comparison HUD")]
    public sealed class ComparisonHud : MonoBehaviour
    {
        private const float PanelWidth = 460, ScreenHeight = 640; // in the HUD's own units, so that fingers can hit it
        private const float SecondsBetweenTexts = 0.5f;

        private readonly Timers timers = new Timers();
        private VernierFeature edited;
        private UpscalerSettings usersSettings;
        private VernierDynamicResolution dynamicResolution;
        private Benchmark benchmark;
        private string text = "";
        private float textAge = SecondsBetweenTexts;
        private bool isOpen = true;
        private bool benchmarkIsWanted;
        private Vector2 scroll;

        private bool IsBenchmarking => benchmark != null && benchmark.IsRunning;

        /// <summary>For a script or a button of your own: under the Input System alone, the HUD gets no taps.</summary>
        public void StartBenchmark() => benchmarkIsWanted = !IsBenchmarking;

        private void Update()
        {
            VernierFeature feature = VernierCameras.FeatureOf(Camera.main);
            if (feature != null && feature != edited)
            {
                OnDisable();
                edited = feature;
                usersSettings = feature.Settings;
                feature.Settings = usersSettings.Copy();
            }
            if (benchmarkIsWanted && edited != null)
            {
                benchmarkIsWanted = false;
                edited.SetActive(true);
                SetDynamicResolution(false);
                benchmark = new Benchmark(edited.Settings);
            }
            timers.Update();
            UpscalerStatus status = VernierCameras.StatusOf(Camera.main);
            if (IsBenchmarking)
            {
                benchmark.Update(timers, status);
            }
            textAge += Time.unscaledDeltaTime;
            if (textAge >= SecondsBetweenTexts)
            {
                textAge = 0;
                string state = edited != null && !edited.isActive ? "Vernier is switched off." : status.ToString();
                text = $"{state}\n{timers}\n{benchmark?.Report}";
            }
        }

        private void OnDisable()
        {
            if (edited != null)
            {
                edited.Settings = usersSettings;
                edited.SetActive(true);
            }
            edited = null;
            benchmark = null;
            SetDynamicResolution(false);
            Timers.Record(false);
        }

        private void OnGUI()
        {
            float scale = Mathf.Min(Screen.height / ScreenHeight, Screen.width / PanelWidth);
            GUI.matrix = Matrix4x4.Scale(new Vector3(scale, scale, 1));
            Rect safe = Screen.safeArea; // its y counts from the bottom, and IMGUI's from the top
            GUILayout.BeginArea(new Rect(safe.x / scale, (Screen.height - safe.yMax) / scale,
                Mathf.Min(PanelWidth, safe.width / scale), safe.height / scale));
            scroll = GUILayout.BeginScrollView(scroll);
            GUILayout.BeginVertical(GUI.skin.box);
            bool showsControls = isOpen && edited != null && !IsBenchmarking;
            isOpen = GUILayout.Toggle(isOpen, "Settings", GUI.skin.button);
            GUILayout.Label(text);
            if (showsControls)
            {
                DrawControls(edited.Settings);
            }
            GUILayout.EndVertical();
            GUILayout.EndScrollView();
            GUILayout.EndArea();
        }

        private void DrawControls(UpscalerSettings settings)
        {
            GUILayout.BeginHorizontal();
            edited.SetActive(GUILayout.Toggle(edited.isActive, "Vernier", GUI.skin.button));
            settings.ReactiveMask = GUILayout.Toggle(settings.ReactiveMask, "Reactive mask", GUI.skin.button);
            settings.MeterExposure = GUILayout.Toggle(settings.MeterExposure, "Meter", GUI.skin.button);
            SetDynamicResolution(GUILayout.Toggle(dynamicResolution != null, "Dynamic size", GUI.skin.button));
            benchmarkIsWanted |= GUILayout.Button("Benchmark");
            GUILayout.EndHorizontal();
            Choose("Technique", ref settings.Technique);
            Choose("Mode", ref settings.Mode);
            Slide("Custom scale", ref settings.RenderScale, 1f / 3f, 1);
            Slide("Sharpness", ref settings.Sharpness, 0, 1);
            Slide("Mip bias", ref settings.MipBiasOffset, -1, 2);
            Choose("Precision", ref settings.Precision);
            Choose("Motion", ref settings.Motion);
            Choose("Placement", ref settings.Placement);
            Choose("Passes", ref settings.Passes);
            settings.SeparateScreenPass =
                GUILayout.Toggle(settings.SeparateScreenPass, "Separate screen pass", GUI.skin.button);
        }

        private void SetDynamicResolution(bool on)
        {
            if (on && dynamicResolution == null && !TryGetComponent(out VernierDynamicResolution _))
            {
                dynamicResolution = gameObject.AddComponent<VernierDynamicResolution>();
            }
            else if (!on && dynamicResolution != null)
            {
                Destroy(dynamicResolution);
                dynamicResolution = null;
            }
        }

        private static void Choose<T>(string label, ref T value) where T : Enum
        {
            var values = (T[])Enum.GetValues(typeof(T));
            GUILayout.BeginHorizontal();
            GUILayout.Label(label, GUILayout.Width(PanelWidth / 6));
            int chosen = GUILayout.SelectionGrid(Array.IndexOf(values, value), Enum.GetNames(typeof(T)),
                Math.Min(values.Length, 3));
            GUILayout.EndHorizontal();
            value = chosen < 0 ? value : values[chosen];
        }

        private static void Slide(string label, ref float value, float least, float most)
        {
            GUILayout.BeginHorizontal();
            GUILayout.Label($"{label} {value:F2}", GUILayout.Width(PanelWidth / 3));
            value = GUILayout.HorizontalSlider(value, least, most);
            GUILayout.EndHorizontal();
        }
    }
}
