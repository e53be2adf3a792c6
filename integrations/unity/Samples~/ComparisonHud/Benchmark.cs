using System;
using System.Text;
using UnityEngine;

namespace Vernier.Samples
{
    /// <summary>Runs each technique with the current settings, and takes the medians of its times.</summary>
    internal sealed class Benchmark
    {
        private const int SettlingFrames = 30, TimedFrames = 90;

        // The floor comes first and last: if the two differ, the device has heated up or the scene has changed.
        private static readonly TechniqueChoice[] Order =
        {
            TechniqueChoice.Bilinear, TechniqueChoice.Spatial, TechniqueChoice.Fsr1, TechniqueChoice.Fast,
            TechniqueChoice.Quality, TechniqueChoice.Sgsr2, TechniqueChoice.Bilinear,
        };

        private readonly float[] passTimes = new float[TimedFrames], frameTimes = new float[TimedFrames];
        private readonly StringBuilder report = new StringBuilder();
        private readonly UpscalerSettings settings;
        private readonly TechniqueChoice usersTechnique;
        private int index, frame;

        public Benchmark(UpscalerSettings settings)
        {
            this.settings = settings;
            usersTechnique = settings.Technique;
            settings.Technique = Order[0];
            report.Append(SystemInfo.graphicsDeviceName).Append(", ").Append(settings.Mode);
        }

        public bool IsRunning => index < Order.Length;

        public string Report => IsRunning ? $"{report}\nTiming {Order[index]}..." : report.ToString();

        /// <summary>Call this once a frame while it is running.</summary>
        public void Update(Timers timers, UpscalerStatus status)
        {
            int sample = frame++ - SettlingFrames;
            if (sample < 0)
            {
                return;
            }
            passTimes[sample] = timers.Passes;
            frameTimes[sample] = timers.Frame;
            if (status.IsUpscaling && sample < TimedFrames - 1)
            {
                return;
            }
            string outcome = status.IsUpscaling ? Result() : status.ToString();
            report.Append('\n').Append(Order[index]).Append(": ").Append(outcome);
            frame = 0;
            settings.Technique = ++index < Order.Length ? Order[index] : usersTechnique;
            if (!IsRunning)
            {
                Debug.Log("Vernier benchmark: " + Report);
            }
        }

        private string Result()
        {
            float passes = Median(passTimes);
            return (passes > 0 ? $"passes {Timers.Format(passes)}, " : "") + $"frame {Median(frameTimes):F2} ms";
        }

        private static float Median(float[] values)
        {
            Array.Sort(values);
            return values[values.Length / 2];
        }
    }
}
