using System;
using static Vernier.Core.Numbers.CostModel;

namespace Vernier.Core
{
    // Learns GPU time = fixed + per-pixel * pixels while the load changes. An extended Kalman filter follows the
    // logarithm of the time at the size measured last, the per-pixel share of that time, and the drift of the load.
    internal sealed class CostModel
    {
        // Where the three variances lie in the covariance, which has rows of three.
        private const int OfLevel = 0;
        private const int OfShare = 4;
        private const int OfDrift = 8;

        private readonly double[] covariance = new double[9];
        private double level;
        private double share;
        private double drift;
        private double lastPixels;
        private long lastFrame;

        private double noiseVariance;
        private double recentVariance;
        private double noiseSamples;
        private double bias; // a running mean of the surprises, in standard deviations
        private double suspect; // the last surprise, if it was too great to believe alone
        private double timesSinceOutlier;

        // The standard deviation of a time about the model, as a share of it.
        public double Noise => Math.Sqrt(noiseVariance);

        public void Learn(long frame, double pixels, double milliseconds)
        {
            if (lastFrame == 0)
            {
                share = FirstShare;
                covariance[OfShare] = Squared(FirstShareDoubt);
                noiseVariance = recentVariance = Squared(FirstNoise);
                noiseSamples = FirstNoiseSamples;
                timesSinceOutlier = RareOutlierGap;
                lastPixels = pixels;
                Restart(Math.Log(milliseconds), noiseVariance);
            }
            else
            {
                Predict(Math.Min(frame - lastFrame, LongestForecast), pixels);
                Judge(Math.Log(milliseconds) - level);
            }
            lastFrame = frame;
        }

        // The most pixels that `frame` can have if it is to take this long. It errs towards fewer, by `caution`
        // standard deviations of the per-pixel cost.
        public double PixelsWithin(double milliseconds, long frame, double caution)
        {
            double frames = Math.Min(frame - lastFrame, LongestForecast);
            double forecast = level + Math.Max(drift, 0) * frames + LevelCaution * Math.Sqrt(covariance[OfLevel]);
            double room = milliseconds / Math.Exp(forecast) - 1;
            // A drop may save less than expected, and a climb may cost more.
            double doubt = (room < 0 ? -caution : caution) * Math.Sqrt(covariance[OfShare]);
            return lastPixels * (1 + room / Math.Clamp(share + doubt, share * LeastTrust, 1));
        }

        private static double Squared(double value) => value * value;

        private void Judge(double surprise)
        {
            double deviation = Math.Sqrt(covariance[OfLevel] + noiseVariance);
            double limit = Math.Max(OutlierDeviations * deviation, LeastOutlier);
            // The second frame of a step needs less proof than the first.
            bool confirms = surprise * suspect > 0 && Math.Abs(surprise - suspect) < limit / 2;
            if (confirms || Math.Abs(surprise) > limit)
            {
                TakeOutlier(surprise, limit);
                return;
            }
            suspect = 0;
            timesSinceOutlier++;
            bias += BiasRate * (surprise / deviation - bias);
            LearnNoise(surprise * Noise / deviation);
            Correct(surprise);
        }

        // Moves the state to a later frame and another size.
        private void Predict(double frames, double pixels)
        {
            double growth = pixels / lastPixels;
            double slowdown = 1 + share * (growth - 1);
            Span<double> jacobian = stackalloc double[]
            {
                1, (growth - 1) / slowdown, frames,
                0, growth / Squared(slowdown), 0,
                0, 0, 1 - DriftDecay,
            };
            level = level + Math.Log(slowdown) + drift * frames;
            share = share * growth / slowdown;
            drift *= 1 - DriftDecay;
            lastPixels = pixels;

            covariance[OfShare] += Squared(ShareBend) * Math.Abs(Math.Log(growth));
            Span<double> moved = stackalloc double[9];
            moved.Clear();
            for (int to = 0; to < 9; to++)
            {
                for (int from = 0; from < 9; from++)
                {
                    moved[to] += jacobian[to / 3 * 3 + from / 3] * covariance[from] * jacobian[to % 3 * 3 + from % 3];
                }
            }
            moved.CopyTo(covariance);

            double lag = bias * Noise;
            covariance[OfLevel] += frames * (Squared(LevelWander) + Squared(BiasToLevelWander * lag));
            covariance[OfDrift] += frames * (Squared(DriftWander) + Squared(BiasToDriftWander * lag));
            if (covariance[OfShare] < Squared(FirstShareDoubt))
            {
                covariance[OfShare] += frames * Squared(ShareWander);
            }
        }

        private void Correct(double surprise)
        {
            Span<double> withLevel = stackalloc double[] { covariance[0], covariance[1], covariance[2] };
            double variance = withLevel[0] + noiseVariance;
            level += withLevel[0] / variance * surprise;
            share = Math.Clamp(share + withLevel[1] / variance * surprise, LeastShare, 1);
            drift += withLevel[2] / variance * surprise;
            for (int i = 0; i < 9; i++)
            {
                covariance[i] -= withLevel[i / 3] * withLevel[i % 3] / variance;
            }
        }

        // One outlier is a hitch, and two in a row on the same side are a step.
        private void TakeOutlier(double surprise, double limit)
        {
            if (surprise * suspect <= 0)
            {
                if (timesSinceOutlier < RareOutlierGap) // hitches that keep coming need room like any noise
                {
                    LearnNoise(limit);
                }
                timesSinceOutlier = 0;
                suspect = surprise;
                return;
            }
            // Where the two disagree, the greater may be a hitch as well.
            bool agree = Math.Abs(surprise - suspect) < limit;
            double lesser = Math.Abs(surprise) < Math.Abs(suspect) ? surprise : suspect;
            double step = agree ? (surprise + suspect) / 2 : lesser;
            covariance[OfShare] =
                Math.Min(covariance[OfShare] + Squared(ShareDoubtOfStep * step), Squared(FirstShareDoubt));
            Restart(level + step, agree ? noiseVariance / 2 : noiseVariance);
            suspect = agree ? 0 : surprise - step;
        }

        // Keeps the share alone.
        private void Restart(double newLevel, double variance)
        {
            double ofShare = covariance[OfShare];
            Array.Clear(covariance, 0, covariance.Length);
            covariance[OfLevel] = variance;
            covariance[OfShare] = ofShare;
            level = newLevel;
            drift = bias = 0;
        }

        private void LearnNoise(double surprise)
        {
            recentVariance += (Squared(surprise) - recentVariance) / ShortNoiseMemory;
            double lesser = Math.Min(recentVariance, noiseVariance);
            bool changed = Math.Max(recentVariance, noiseVariance) > Squared(NoiseChange) * lesser;
            noiseSamples = Math.Min(noiseSamples + 1, changed ? ShortNoiseMemory : NoiseMemory);
            noiseVariance += (Squared(surprise) - noiseVariance) / noiseSamples;
            noiseVariance = Math.Clamp(noiseVariance, Squared(LeastNoise), Squared(MostNoise));
        }
    }
}
