using System.Text;
using UnityEngine;
using UnityEngine.Rendering;

namespace Vernier.Samples
{
    /// <summary>The latest times, in milliseconds. Unity times no passes in a release build.</summary>
    internal sealed class Timers
    {
        private readonly FrameTiming[] timings = new FrameTiming[1];

        /// <summary>Of all Vernier's passes; 0 if they are not timed.</summary>
        public float Passes { get; private set; }

        /// <summary>The CPU's time to record passes says little of their cost, so times name their clock.</summary>
        public static string PassClock => SystemInfo.supportsGpuRecorder ? "GPU" : "CPU";

        public float Frame { get; private set; }

        /// <summary>Otherwise <see cref="Frame"/> is the time between frames, with any wait for the display.</summary>
        public bool FrameIsGpuTime { get; private set; }

        public void Update()
        {
            Record(true);
            Passes = 0;
            for (int i = 0; i < PassSamplers.All.Count; i++)
            {
                Passes += TimeOf(PassSamplers.All[i]);
            }
            FrameTimingManager.CaptureFrameTimings();
            FrameIsGpuTime = FrameTimingManager.GetLatestTimings(1, timings) > 0 && timings[0].gpuFrameTime > 0;
            Frame = FrameIsGpuTime ? (float)timings[0].gpuFrameTime : 1000 * Time.unscaledDeltaTime;
        }

        public static void Record(bool on)
        {
            for (int i = 0; i < PassSamplers.All.Count; i++)
            {
                PassSamplers.All[i].enableRecording = on;
            }
        }

        public override string ToString()
        {
            var text = new StringBuilder($"Frame: {Frame:F2} ms {(FrameIsGpuTime ? "GPU" : "between frames")}");
            foreach (ProfilingSampler pass in PassSamplers.All)
            {
                if (TimeOf(pass) > 0)
                {
                    text.Append('\n').Append(pass.name).Append(": ").Append(Format(TimeOf(pass)));
                }
            }
            return Passes > 0 || Debug.isDebugBuild ? text.ToString() : text + "\nPass times need a development build.";
        }

        public static string Format(float passTime) => $"{passTime:F2} ms {PassClock}";

        private static float TimeOf(ProfilingSampler pass) =>
            SystemInfo.supportsGpuRecorder ? pass.gpuElapsedTime : pass.inlineCpuElapsedTime;
    }
}
