using System;
using static Vernier.Core.Numbers.Resolution;

namespace Vernier.Core
{
    /// <summary>Display size over render size, on each axis.</summary>
    public enum QualityMode
    {
        /// <summary>1.5</summary>
        Quality,
        /// <summary>1</summary>
        Native,
        /// <summary>1.1</summary>
        NearNative,
        /// <summary>1.3</summary>
        UltraQuality,
        /// <summary>1.7</summary>
        Balanced,
        /// <summary>2</summary>
        Performance,
        /// <summary>3</summary>
        UltraPerformance,
    }

    /// <summary>The render sizes that go with a display size.</summary>
    public static class Resolution
    {
        public static float RatioOf(QualityMode mode) => (float)ModeRatios[(int)mode];

        public static Size RenderSize(Size display, QualityMode mode)
        {
            double ratio = ModeRatios[(int)mode];
            return NoSliver(new Size(Round(display.Width / ratio), Round(display.Height / ratio)), display);
        }

        /// <summary>The smallest render size that can be upscaled to <paramref name="display"/>.</summary>
        public static Size Smallest(Size display) =>
            new Size(Math.Max(display.Width / MaxRatio, 1), Math.Max(display.Height / MaxRatio, 1));

        /// <summary>The smallest that dynamic resolution goes to.</summary>
        public static Size SmallestSuggested(Size display) => NoSliver(Smallest(display), display);

        // As in the library, a side is one pixel only where the display's is.
        private static Size NoSliver(Size size, Size display) => new Size(
            Math.Max(size.Width, Math.Min(display.Width, 2)), Math.Max(size.Height, Math.Min(display.Height, 2)));

        internal static int Round(double value) => (int)Math.Round(value, MidpointRounding.AwayFromZero);

        // The greater of the two axes'.
        internal static float Ratio(Size render, Size display) =>
            Math.Max((float)display.Width / render.Width, (float)display.Height / render.Height);
    }
}
