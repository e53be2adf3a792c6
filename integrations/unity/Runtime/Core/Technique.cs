using System;
using System.Numerics;

namespace Vernier.Core
{
    /// <summary>Assets store these numbers, so they never change.</summary>
    public enum Upscaler
    {
        Bilinear = 0,
        Spatial = 1,
        Fast = 2,
        Quality = 3,
        Sgsr2 = 4,
        Fsr1 = 5,
    }

    /// <summary>An upscaler or the reactive mask: what it can do, and its passes. It holds no state.</summary>
    public sealed partial class Technique
    {
        private Technique()
        {
        }

        /// <summary>As in the C library: "vernier.fast".</summary>
        public string Id { get; private set; }
        public string Name { get; private set; }
        /// <summary>The path of its shader, for <c>Resources.Load</c>.</summary>
        public string ShaderResource { get; private set; }
        /// <summary>It keeps history, and needs jitter and depth.</summary>
        public bool Temporal { get; private set; }
        public bool CanSharpen { get; private set; }
        public bool UpscalesAlpha { get; private set; }
        public bool TakesReactiveMask { get; private set; }
        /// <summary>Otherwise an exposure of 0 counts as 1.</summary>
        public bool MetersExposure { get; private set; }
        /// <summary>Otherwise the output is always the only target of its pass.</summary>
        public bool HasOffScreenForm { get; private set; }
        public bool HasHalfPrecision { get; private set; }

        internal bool HasStillCameraForm { get; private set; }
        internal float SinglePassBelow { get; private set; }
        internal float FullSizeBelow { get; private set; }
        internal float ExtraMipBias { get; private set; }
        // Where in the constants shaders find whether the output is flipped.
        internal int FlipAt { get; private set; }
        internal ImageRule[] OwnImages { get; private set; }
        internal PassRule[] Passes { get; private set; }
        internal Planner Planner { get; private set; }

        public static Technique Of(Upscaler upscaler) => upscaler switch
        {
            Upscaler.Bilinear => Bilinear,
            Upscaler.Spatial => Spatial,
            Upscaler.Fast => Fast,
            Upscaler.Quality => Quality,
            Upscaler.Sgsr2 => Sgsr2,
            Upscaler.Fsr1 => Fsr1,
            _ => throw new ArgumentOutOfRangeException(nameof(upscaler), upscaler, "There is no such upscaler."),
        };

        /// <summary>
        /// For <see cref="Frame.Jitter"/>; zero unless temporal. The index counts up by one from anywhere, and the
        /// ratio is display width over render width.
        /// </summary>
        public Vector2 Jitter(long frameIndex, float ratio)
        {
            if (!Temporal)
            {
                return Vector2.Zero;
            }
            ratio = Usable(ratio);
            int period = Resolution.Round(Numbers.Jitter.SamplesPerDisplayPixel * ratio * ratio);
            int index = (int)(unchecked((ulong)frameIndex) % (ulong)period) + 1; // point 0 is the pixel's corner
            return new Vector2(Halton(index, 2) - 0.5f, Halton(index, 3) - 0.5f);
        }

        /// <summary>What to add to the level of detail of the scene's textures.</summary>
        public float MipBias(float ratio) => Temporal ? ExtraMipBias - MathF.Log(Usable(ratio), 2) : 0;

        private static float Usable(float ratio) => ratio > 1 ? Math.Min(ratio, Numbers.Resolution.MaxRatio) : 1;

        private static float Halton(int index, int radix)
        {
            double value = 0;
            for (double weight = 1.0 / radix; index != 0; index /= radix, weight /= radix)
            {
                value += weight * (index % radix);
            }
            return (float)value;
        }
    }
}
