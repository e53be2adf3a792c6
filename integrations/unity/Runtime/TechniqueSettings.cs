using System;
using UnityEngine;

namespace Vernier
{
    using Core;

    // Assets store the numbers of these enumerators.

    /// <summary>Display size over render size, on each axis.</summary>
    public enum UpscaleMode
    {
        [InspectorName("Native (1x)")] Native = 0,
        [InspectorName("Near Native (1.1x)")] NearNative = 1,
        [InspectorName("Ultra Quality (1.3x)")] UltraQuality = 2,
        [InspectorName("Quality (1.5x)")] Quality = 3,
        [InspectorName("Balanced (1.7x)")] Balanced = 4,
        [InspectorName("Performance (2x)")] Performance = 5,
        [InspectorName("Ultra Performance (3x)")] UltraPerformance = 6,
        Custom = 7,
    }

    public enum Precision
    {
        Auto = 0,
        [InspectorName("Full (fp32)")] Full = 1,
        [InspectorName("Half (fp16)")] Half = 2,
    }

    public enum MotionSource
    {
        MotionVectors = 0,
        Depth = 1,
    }

    /// <summary>How a technique runs. Any field may change between any two frames.</summary>
    [Serializable]
    public class TechniqueSettings
    {
        [Tooltip("How many times larger the screen is than what is rendered. Overrides the URP asset's Render Scale.")]
        public UpscaleMode Mode = UpscaleMode.Quality;

        [Tooltip("Render size over display size, with the Custom mode."), Range(1f / 3f, 1f)]
        public float RenderScale = 0.75f;

        [Tooltip("0 costs nothing."), Range(0f, 1f)]
        public float Sharpness;

        [Tooltip("Auto takes what the rules expect to be faster on this GPU.")]
        public Precision Precision;

        [Tooltip("Depth gives the camera's motion alone. It saves URP's motion pass, and blurs moving objects.")]
        public MotionSource Motion;

        [Tooltip("Keeps particles and glass from trailing. Needs Opaque Texture, with no downsampling.")]
        public bool ReactiveMask;

        [Tooltip("Meters HDR colour in a small pass, in place of Post Exposure. For eye adaptation of your own.")]
        public bool MeterExposure;

        [Tooltip("Added to the technique's own bias. Raise it if textures shimmer."), Range(-1f, 2f)]
        public float MipBiasOffset;

        [Tooltip("Auto takes one pass near native size, and otherwise two.")]
        public PassChoice Passes;

        /// <summary>Render size over display size, which keeps a third of the pixels on both axes.</summary>
        internal float ScaleFor(Size display) => Usable(Mode switch
        {
            UpscaleMode.Native => 1f,
            UpscaleMode.NearNative => ScaleOf(QualityMode.NearNative),
            UpscaleMode.UltraQuality => ScaleOf(QualityMode.UltraQuality),
            UpscaleMode.Quality => ScaleOf(QualityMode.Quality),
            UpscaleMode.Balanced => ScaleOf(QualityMode.Balanced),
            UpscaleMode.Performance => ScaleOf(QualityMode.Performance),
            UpscaleMode.UltraPerformance => ScaleOf(QualityMode.UltraPerformance),
            _ => RenderScale,
        }, display);

        /// <summary>The same, unless dynamic resolution is driving the URP asset's Render Scale.</summary>
        internal float CurrentScaleFor(Size display) =>
            VernierDynamicResolution.IsDriving ? Usable(AssetOverride.UsersScale, display) : ScaleFor(display);

        /// <summary>The size that URP makes of a scale.</summary>
        internal static Size Scaled(Size display, float scale) =>
            new Size(Math.Max(1, (int)(display.Width * scale)), Math.Max(1, (int)(display.Height * scale)));

        private static float ScaleOf(QualityMode mode) => 1f / Resolution.RatioOf(mode);

        private static float Usable(float scale, Size display)
        {
            // URP rounds sizes down, so a product that should be whole must not fall just short.
            const float RoundingRoom = 1e-6f;
            Size smallest = Resolution.Smallest(display);
            float least = Math.Max((float)smallest.Width / display.Width, (float)smallest.Height / display.Height);
            float usable = Math.Max(scale, least) + RoundingRoom;
            return usable < 1f ? usable : 1f; // also for NaN
        }
    }
}
