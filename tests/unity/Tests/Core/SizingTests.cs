using System;
using Vernier.Core;

namespace Vernier.Tests.Core;

/// <summary>Jitter, mip bias and quality modes, against the library's.</summary>
static unsafe class SizingTests
{
    [Test]
    static void JitterAndMipBiasEqualTheLibrarys()
    {
        var random = new Random(1);
        for (int trial = 0; trial < 3000; trial++)
        {
            Technique technique = Technique.Of(random.OneOf(Enum.GetValues<Upscaler>()));
            long index = random.OneOf(trial, random.NextInt64(), -trial);
            float ratio = random.OneOf(1, 2, float.NaN, random.Between(0.5f, 3.5f), random.Between(1, 3));
            Library.Jitter expected = Library.JitterOf(Library.Find(technique), index, ratio);
            Check.Equal(technique.Jitter(index, ratio), new(expected.X, expected.Y));
            Check.Near(technique.MipBias(ratio), Library.MipBias(Library.Find(technique), ratio), 1e-6);
        }
    }

    [Test]
    static void ModesGiveTheLibrarysSizes()
    {
        const QualityMode Custom = QualityMode.UltraPerformance + 1;
        for (int width = 1; width < 4000; width += 7)
        {
            var display = new Size(width, width * 9 / 16 + 1);
            Library.SizeRange range;
            foreach (QualityMode mode in Enum.GetValues<QualityMode>())
            {
                Library.SizesOf(0, display, mode, &range);
                Check.Equal(Resolution.RenderSize(display, mode), range.Optimal);
                Check.Near(width / Resolution.RatioOf(mode), range.Optimal.Width, 0.67);
            }
            Library.SizesOf(0, display, Custom, &range);
            Check.Equal(Resolution.SmallestSuggested(display), range.Min);
        }
    }
}
