using System;
using static Vernier.Core.Numbers.Controller;

namespace Vernier.Core
{
    /// <summary>What keeps the render size where it is.</summary>
    public enum Limit
    {
        /// <summary>There is no recent GPU time.</summary>
        Unknown,
        Gpu,
        /// <summary>The CPU misses the target, so the GPU may take as long as it does.</summary>
        Cpu,
        /// <summary>The GPU, with a budget that heat has shrunk.</summary>
        Thermal,
        /// <summary>There is time to spare.</summary>
        MaxSize,
        /// <summary>Even the smallest size is too slow.</summary>
        MinSize,
    }

    /// <summary>
    /// Dynamic resolution: takes frame times, some frames late, and gives the next render size. It drops at once to
    /// what will fit, and climbs slowly. Times are in milliseconds.
    /// </summary>
    public sealed class Controller
    {
        /// <summary>How many frames late a time may come.</summary>
        public const int MaxDelay = 31;

        private readonly (long Frame, Size Size)[] sized = new (long, Size)[MaxDelay + 1];
        private ControllerOptions options;
        private SizeLadder ladder;
        private CostModel model = new CostModel();
        private SizeSearch search = new SizeSearch();
        private double headroom = 1;

        // The newest with a size, a GPU time and a CPU time.
        private long newestFrame;
        private long gpuFrame;
        private long cpuFrame;

        private (double Older, double Newer) lastCpuTimes;
        private double cpuTime;
        private double pixelsBeforeSlowCpu;

        private int rung;
        private double cooldownFrames;
        private double evidence; // for a climb: the spare share of pixels, summed over the frames that had any
        private double climbPixels; // how far the climb has come, which may be between rungs; 0 if there is none

        /// <exception cref="ArgumentException">An option is out of its range.</exception>
        public Controller(in ControllerOptions options) => Configure(options);

        /// <summary>With the preset's values in place of zeros.</summary>
        public ControllerOptions Options => options;
        public Size LatestSize => ladder[rung];
        public Size MinSize => ladder[0];
        public Size MaxSize => ladder[ladder.Top];
        public double BudgetMilliseconds => 1000.0 / options.FramesPerSecond;
        /// <summary>The GPU time that it steers for.</summary>
        public double AimMilliseconds =>
            BudgetMilliseconds * (1 - options.Margin) * ThermalShare * Math.Exp(-NoiseDeviations * model.Noise);
        /// <summary>Times that were impossible, repeated, out of order, or of a frame that was given no size.</summary>
        public int IgnoredTimes { get; private set; }

        public Limit Limit =>
            !IsRecent(gpuFrame) ? Limit.Unknown
            : rung == 0 && Room().Keep < MinSize.Pixels ? Limit.MinSize
            : CpuAllowance > 0 ? Limit.Cpu
            : rung == ladder.Top ? Limit.MaxSize
            : ThermalShare < 1 ? Limit.Thermal
            : Limit.Gpu;

        // Times that include the wait for the display cannot show how much of the budget is used.
        private double ThermalShare =>
            options.TimesIncludeVsync ? 1 : HottestShare + (1 - HottestShare) * Math.Min(headroom / WarmHeadroom, 1);

        // How long the GPU may take because the CPU does, or 0.
        private double CpuAllowance => IsRecent(cpuFrame) && cpuTime > BudgetMilliseconds ? cpuTime * CpuTolerance : 0;

        /// <summary>Changes any option, or the display size, and keeps what was learnt of the cost.</summary>
        /// <exception cref="ArgumentException">An option is out of its range; then nothing has changed.</exception>
        public void Configure(in ControllerOptions wanted)
        {
            ControllerOptions next = wanted.Completed();
            double pixels = gpuFrame == 0 ? next.DisplaySize.Pixels : LatestSize.Pixels;
            if (next.TimesIncludeVsync != options.TimesIncludeVsync) // the times so far meant something else
            {
                model = new CostModel();
                search = new SizeSearch();
                gpuFrame = 0;
            }
            options = next;
            ladder = new SizeLadder(next);
            rung = ladder.RungWithin(pixels);
            cooldownFrames = Math.Min(cooldownFrames, next.CooldownSeconds * next.FramesPerSecond);
        }

        /// <summary>1 is cool, and 0 is about to be throttled. Below 0.3 the budget shrinks. NaN is ignored.</summary>
        public void SetThermalHeadroom(float value) =>
            headroom = float.IsNaN(value) ? headroom : Math.Clamp(value, 0, 1);

        /// <summary>
        /// The size to draw a frame at. Numbers start from 1 and rise; the latest may be asked again.
        /// </summary>
        public Size RenderSize(long frame)
        {
            if (frame < Math.Max(newestFrame, 1))
            {
                throw new ArgumentOutOfRangeException(nameof(frame), frame, "Frame numbers start from 1 and rise.");
            }
            if (frame != newestFrame)
            {
                newestFrame = frame;
                if (IsRecent(gpuFrame))
                {
                    Steer();
                }
                sized[frame % sized.Length] = (frame, LatestSize);
            }
            return sized[frame % sized.Length].Size;
        }

        /// <summary>
        /// What a frame took on the GPU, and on the busiest CPU thread without its waits. 0 means unknown, and a time
        /// that cannot be used is ignored.
        /// </summary>
        public void Report(long frame, float gpuMilliseconds, float cpuMilliseconds)
        {
            if (Accept(frame, cpuMilliseconds, ref cpuFrame))
            {
                LearnCpu(cpuMilliseconds);
            }
            if (!Accept(frame, gpuMilliseconds, ref gpuFrame))
            {
                return;
            }
            double pixels = sized[frame % sized.Length].Size.Pixels;
            if (!options.TimesIncludeVsync)
            {
                model.Learn(frame, pixels, Math.Max(gpuMilliseconds, ShortestMilliseconds));
            }
            else if (CpuAllowance == 0 && cpuMilliseconds <= BudgetMilliseconds) // or else the CPU made it late
            {
                search.Learn(frame, pixels, gpuMilliseconds > BudgetMilliseconds * VsyncTolerance, newestFrame);
            }
        }

        private bool IsRecent(long frame) => frame != 0 && newestFrame - frame <= 2 * sized.Length;

        private bool Accept(long frame, float milliseconds, ref long lastFrame)
        {
            bool usable = milliseconds > 0 && milliseconds <= LongestMilliseconds && frame > lastFrame &&
                sized[frame % sized.Length].Frame == frame;
            IgnoredTimes += usable || milliseconds == 0 ? 0 : 1;
            lastFrame = usable ? frame : lastFrame;
            return usable;
        }

        // The median of three leaves out a hitch, and follows a step as soon as the cost model does.
        private void LearnCpu(double milliseconds)
        {
            (double older, double newer) = cpuTime == 0 ? (milliseconds, milliseconds) : lastCpuTimes;
            double change = Math.Clamp(milliseconds, Math.Min(older, newer), Math.Max(older, newer)) - cpuTime;
            cpuTime += Math.Abs(change) > CpuStep * cpuTime ? change : CpuSmoothing * change;
            lastCpuTimes = (newer, milliseconds);
        }

        private void Steer()
        {
            (double keep, double drop, double climb) = Room();
            double pixels = LatestSize.Pixels;
            cooldownFrames = Math.Max(cooldownFrames - 1, 0);
            pixelsBeforeSlowCpu = CpuAllowance == 0 ? pixels : pixelsBeforeSlowCpu;
            if (pixels > keep)
            {
                rung = ladder.RungWithin(drop);
                cooldownFrames = options.CooldownSeconds * options.FramesPerSecond;
                evidence = climbPixels = 0;
                return;
            }

            // Much room is soon believed. A little may be noise, and has to last.
            double spare = rung < ladder.Top ? climb / ladder[rung + 1].Pixels - 1 : 0;
            evidence = spare > 0 ? evidence + spare : 0;
            if (climbPixels == 0 && evidence >= EvidenceForClimb && cooldownFrames == 0)
            {
                climbPixels = pixels;
            }
            if (climbPixels > 0)
            {
                climbPixels = Math.Min(climbPixels * (1 + ClimbRate), climb);
                rung = Math.Max(rung, ladder.RungWithin(climbPixels));
                climbPixels = climbPixels == climb || rung == ladder.Top ? 0 : climbPixels;
            }
        }

        // Counts of pixels. A size above Keep drops to Drop, and one below Climb climbs to it.
        private (double Keep, double Drop, double Climb) Room()
        {
            if (options.TimesIncludeVsync)
            {
                double pixels = search.Pixels > 0 ? search.Pixels : LatestSize.Pixels;
                return (pixels, pixels, pixels);
            }
            double aim = AimMilliseconds;
            double band = options.Hysteresis + NoiseToHysteresis * model.Noise;
            double longest = Math.Max(aim, CpuAllowance * ThermalShare);
            double climb = Within(aim * (1 - band));
            // A slow CPU is a reason to keep the size that it found, but not to climb past it: it may catch up.
            if (CpuAllowance > 0)
            {
                double besideCpu = Within(aim * (1 - band) * cpuTime / BudgetMilliseconds);
                climb = Math.Max(climb, Math.Min(besideCpu, pixelsBeforeSlowCpu));
            }
            // A second drop would come a whole delay later, so the first must be enough even if pixels prove cheap.
            double sure = model.PixelsWithin(longest, newestFrame, SureCaution);
            return (Within(longest), Math.Min(Within(longest * (1 - band * DropIntoBand)), sure), climb);
        }

        private double Within(double milliseconds) => model.PixelsWithin(milliseconds, newestFrame, Caution);
    }
}
