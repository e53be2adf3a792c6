using System;

namespace Vernier.Core
{
    // The render sizes that a controller may use, as rungs numbered from the smallest.
    internal readonly struct SizeLadder
    {
        private readonly Size least;
        private readonly Size most;
        private readonly int alignment;

        public SizeLadder(in ControllerOptions options)
        {
            Size smallest = Resolution.SmallestSuggested(options.DisplaySize);
            (int leastWidth, int mostWidth) = Bounds(options, smallest.Width, options.DisplaySize.Width);
            (int leastHeight, int mostHeight) = Bounds(options, smallest.Height, options.DisplaySize.Height);
            least = new Size(leastWidth, leastHeight);
            most = new Size(mostWidth, mostHeight);
            alignment = options.Alignment;
            // No more rungs than the longer side has lengths, so that each differs from the last.
            int span = Math.Max(mostWidth - leastWidth, mostHeight - leastHeight);
            int top = Math.Max(span / alignment, Math.Min(span, 1));
            Top = options.Steps == 0 ? top : Math.Min(top, options.Steps - 1);
        }

        public int Top { get; }

        public Size this[int rung] => rung == Top
            ? most
            : new Size(Length(least.Width, most.Width, rung), Length(least.Height, most.Height, rung));

        // The highest rung with no more pixels than this, or else the lowest.
        public int RungWithin(double pixels)
        {
            int low = 0;
            for (int high = Top; low < high;)
            {
                int middle = (low + high + 1) / 2;
                (low, high) = this[middle].Pixels <= pixels ? (middle, high) : (low, middle - 1);
            }
            return low;
        }

        // The scales give way to the smallest size and to the alignment.
        private static (int Least, int Most) Bounds(in ControllerOptions options, int smallest, int display)
        {
            int step = options.Alignment;
            int RoundedUp(int length) => Math.Min((length + step - 1) / step * step, display);
            int wishedMost = Resolution.Round((double)options.MaxScale * display);
            int wishedLeast = Resolution.Round((double)options.MinScale * display);
            int longest = Math.Max(wishedMost == display ? display : wishedMost / step * step, RoundedUp(smallest));
            return (Math.Clamp(RoundedUp(wishedLeast), RoundedUp(smallest), longest), longest);
        }

        private int Length(int shortest, int longest, int rung)
        {
            int exact = (longest - shortest) * rung / Top;
            return Math.Min(shortest + (exact + alignment / 2) / alignment * alignment, longest);
        }
    }
}
