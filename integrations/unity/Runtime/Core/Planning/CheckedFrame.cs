using System;
using System.Numerics;

namespace Vernier.Core
{
    // A frame as a planner sees it. After a reset, each Previous field equals this frame's.
    internal struct CheckedFrame
    {
        public Flags Flags;
        public Size RenderSize;
        public Size DisplaySize;
        public Vector2 Jitter;
        public bool FlipOutput;
        public float ExposureScale; // a colour texel times this is about 1 at display white
        public float PreExposure;
        public float Sharpness;

        public bool Reset;
        public long FramesSinceReset;
        public Reprojection Reprojection;
        public Flags PreviousFlags;
        public Size PreviousRenderSize;
        public float PreviousExposureScale;
        public float PreviousPreExposure;

        // All that does not depend on earlier frames. Returns what is wrong, or null.
        public static string Read(Technique technique, in Frame given, out CheckedFrame frame)
        {
            bool isMask = technique == Technique.ReactiveMask;
            bool toneMapped = given.Options.ToneMapped;
            float preExposure = toneMapped || given.PreExposure == 0 ? 1 : given.PreExposure;
            frame = new CheckedFrame
            {
                Flags = FlagsOf(technique, given),
                RenderSize = given.RenderSize,
                DisplaySize = isMask ? given.RenderSize : given.DisplaySize,
                Jitter = given.Jitter,
                FlipOutput = given.FlipOutput && !isMask,
                ExposureScale = (toneMapped || given.Exposure == 0 ? 1 : given.Exposure) / preExposure,
                PreExposure = preExposure,
                Sharpness = technique.CanSharpen && given.Sharpness > 0 ? Math.Min(given.Sharpness, 1) : 0,
                Reprojection = Reprojection.Still,
            };
            return frame.Fault();
        }

        // All but StillCamera. The shaders have a variant for each result: see tools/unity/variants.cpp.
        public static Flags FlagsOf(Technique technique, in Frame given)
        {
            Options options = given.Options;
            float ratio = Resolution.Ratio(given.RenderSize, given.DisplaySize);
            bool alpha = options.UpscaleAlpha && technique.UpscalesAlpha;
            bool metered = technique.MetersExposure && !options.ToneMapped && given.Exposure == 0;
            bool single = options.Passes == PassChoice.One ||
                (options.Passes == PassChoice.Auto && ratio < technique.SinglePassBelow);
            return Flags.ToneMapped.If(options.ToneMapped)
                | Flags.MeteredExposure.If(metered)
                | Flags.MotionImage.If(options.MotionImage && technique.Temporal)
                | Flags.ReactiveMask.If(options.ReactiveMask && technique.TakesReactiveMask)
                | Flags.UpscaleAlpha.If(alpha)
                | Flags.HalfPrecision.If(options.HalfPrecision && technique.HasHalfPrecision && !alpha)
                | Flags.SinglePass.If(single && technique.SinglePassBelow > 0 && !alpha && !metered)
                | Flags.FullSize.If(ratio < technique.FullSizeBelow)
                | Flags.OffScreen.If(options.OffScreen && technique.HasOffScreenForm)
                | Flags.Sharpen.If(given.Sharpness > 0 && technique.CanSharpen);
        }

        // Whether the history that `last` left lies where this frame will look for it, and means the same.
        public readonly bool Continues(in CheckedFrame last) =>
            DisplaySize == last.DisplaySize && FlipOutput == last.FlipOutput &&
            !(Flags ^ last.Flags).Has(Flags.ToneMapped | Flags.MeteredExposure);

        public void Follow(in CheckedFrame previous)
        {
            FramesSinceReset = Reset ? 0 : previous.FramesSinceReset + 1;
            PreviousFlags = previous.Flags;
            PreviousRenderSize = previous.RenderSize;
            PreviousExposureScale = previous.ExposureScale;
            PreviousPreExposure = previous.PreExposure;
        }

        private readonly string Fault()
        {
            if (RenderSize.IsEmpty || DisplaySize.IsEmpty)
            {
                return "The render size or the display size is empty.";
            }
            if (!RenderSize.FitsIn(DisplaySize) || !Resolution.Smallest(DisplaySize).FitsIn(RenderSize))
            {
                return "The render size must lie between a third of the display size and all of it.";
            }
            if (!(Math.Abs(Jitter.X) <= Numbers.Jitter.Limit && Math.Abs(Jitter.Y) <= Numbers.Jitter.Limit))
            {
                return "The jitter must be in render pixels, from -0.5 to 0.5.";
            }
            bool exposed = PreExposure > 0 && ExposureScale > 0 && float.IsNormal(ExposureScale);
            return exposed ? null : "The exposure and the pre-exposure must be positive and finite.";
        }
    }
}
