namespace Vernier.Core
{
    /// <summary>One form of one upscaler.</summary>
    public struct AutoPick
    {
        public Upscaler Upscaler { get; internal set; }
        /// <summary>The frame's, with the precision and the passes filled in.</summary>
        public Options Options { get; internal set; }
        public float EstimatedMilliseconds { get; internal set; }
        /// <summary>Otherwise nothing fits the budget, and this is the cheapest.</summary>
        public bool Fits { get; internal set; }
        /// <summary>As the rules know the GPU, such as "adreno".</summary>
        public string GpuClass { get; internal set; }
    }

    /// <summary>
    /// The best upscaler that fits a time budget, by the library's rules for a GPU. Nothing is measured.
    /// </summary>
    public static class Auto
    {
        /// <summary>It allocates, so ask again only when a size or an option changes.</summary>
        /// <param name="gpuName"><c>SystemInfo.graphicsDeviceName</c>.</param>
        /// <param name="frame">Its sizes, options, exposure and sharpness. Give the largest render size.</param>
        /// <param name="budgetMilliseconds">For one upscale. 0 means 4.</param>
        /// <param name="colorOnly">Only upscalers that need no jitter, depth or motion.</param>
        /// <param name="minRenderSize">With dynamic resolution, the smallest.</param>
        public static AutoPick Pick(
            string gpuName, in Frame frame, float budgetMilliseconds, bool colorOnly, Size minRenderSize = default)
        {
            var gpu = new Gpu(gpuName ?? "");
            float budget = budgetMilliseconds > 0 ? budgetMilliseconds : Numbers.Auto.DefaultMilliseconds;
            float widestRatio =
                Resolution.Ratio(minRenderSize.IsEmpty ? frame.RenderSize : minRenderSize, frame.DisplaySize);
            AutoPick cheapest = default;
            foreach (Rung rung in AutoRules.Ladder)
            {
                if (colorOnly && Technique.Of(rung.Upscaler).Temporal)
                {
                    continue;
                }
                PassChoice single = widestRatio <= rung.SinglePassUpTo ? PassChoice.One : PassChoice.Auto;
                cheapest = Cheaper(cheapest, Candidate(gpu, rung, frame, single));
                cheapest = Cheaper(cheapest, Candidate(gpu, rung, frame, PassChoice.Two));
                if (cheapest.GpuClass != null && cheapest.EstimatedMilliseconds <= budget)
                {
                    cheapest.Fits = true;
                    break;
                }
            }
            return cheapest;
        }

        // One without a class is no candidate.
        private static AutoPick Cheaper(in AutoPick first, in AutoPick second)
        {
            bool isCheaper = second.GpuClass != null && second.EstimatedMilliseconds < first.EstimatedMilliseconds;
            return first.GpuClass == null || isCheaper ? second : first;
        }

        private static AutoPick Candidate(Gpu gpu, Rung rung, Frame frame, PassChoice passes)
        {
            Technique technique = Technique.Of(rung.Upscaler);
            frame.Options.Passes = passes;
            frame.Options.HalfPrecision = gpu.PrefersHalves;
            Flags flags = CheckedFrame.FlagsOf(technique, frame);
            // Near the display size, `spatial` has only a copy, which has no halves.
            frame.Options.HalfPrecision = flags.Has(Flags.HalfPrecision) && !flags.Has(Flags.FullSize);
            if (rung.Passes != null && (rung.Passes == "one") != flags.Has(Flags.SinglePass))
            {
                return default;
            }
            return new AutoPick
            {
                Upscaler = rung.Upscaler,
                Options = frame.Options,
                EstimatedMilliseconds = gpu.Milliseconds(rung.Upscaler, flags, frame.RenderSize, frame.DisplaySize),
                GpuClass = gpu.ClassName,
            };
        }
    }
}
