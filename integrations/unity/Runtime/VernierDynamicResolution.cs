using System;
using UnityEngine;
using UnityEngine.Rendering.Universal;

namespace Vernier
{
    using Core;

    /// <summary>
    /// Holds a frame rate by changing the URP asset's Render Scale, which then outranks Vernier's mode. URP makes new
    /// textures for each size, so it moves in steps. The asset gets its own scale back when this is disabled.
    /// </summary>
    [AddComponentMenu("Rendering/Vernier Dynamic Resolution"), DisallowMultipleComponent]
    public sealed class VernierDynamicResolution : MonoBehaviour
    {
        private const int TimingDelayFrames = 4; // FrameTimingManager's, by its manual
        private const int FramesToWaitForTimer = 30;

        [Tooltip("VSync or Application.targetFrameRate limits this. On phones that is 30 unless you set it."), Min(1)]
        public float FramesPerSecond = 60;

        [Range(1f / 3f, 1f)] public float MinScale = 0.5f;

        [Range(1f / 3f, 1f)] public float MaxScale = 1f;

        [Tooltip("How many scales there are to choose from."), Range(2, 16)]
        public int Steps = 6;

        private static VernierDynamicResolution driver;

        private readonly FrameTiming[] timings = new FrameTiming[1];
        private UniversalRenderPipelineAsset asset;
        private float usersScale;
        private Controller controller;
        private (Size Display, float Rate, float Min, float Max, int Steps, bool HasGpuTimer) configured;
        private long frame, lastTimedFrame;
        private ulong lastTimestamp;

        /// <summary>1 is cool and 0 is about to be throttled. Below 0.3 the GPU is given less to do.</summary>
        public float ThermalHeadroom { get; set; } = 1;

        /// <summary>What keeps the scale where it is. At the smallest, lower some other setting.</summary>
        public Limit Limit => controller?.Limit ?? Limit.Unknown;

        /// <summary>Without one, the scale is found by trying until frames are late, which is less steady.</summary>
        public bool HasGpuTimer => frame - lastTimedFrame <= FramesToWaitForTimer;

        internal static bool IsDriving => driver != null;

        private void Update()
        {
            var display = new Size(Screen.width, Screen.height);
            if ((driver != null && driver != this) || display.IsEmpty)
            {
                return;
            }
            // A change of quality level brings another asset.
            if (asset != UniversalRenderPipeline.asset)
            {
                OnDisable();
                asset = UniversalRenderPipeline.asset;
                usersScale = asset != null ? asset.renderScale : 1;
            }
            if (asset == null)
            {
                return;
            }
            driver = this;
            frame++;
            Configure(display);
            controller.SetThermalHeadroom(ThermalHeadroom);
            ReportTimes();
            asset.renderScale = (float)controller.RenderSize(frame).Width / display.Width;
        }

        private void OnDisable()
        {
            if (asset != null)
            {
                asset.renderScale = usersScale;
            }
            asset = null;
            driver = driver == this ? null : driver;
        }

        private void Configure(Size display)
        {
            float cap = Within(FrameRateLimit.Current, 1, FrameRateLimit.None);
            float max = Within(MaxScale, 1f / 3f, 1);
            var wanted = (Display: display, Rate: Within(FramesPerSecond, 1, cap), Min: Within(MinScale, 1f / 3f, max),
                Max: max, Steps: Math.Clamp(Steps, 2, ControllerOptions.MaxSteps), HasGpuTimer);
            if (controller != null && wanted.Equals(configured))
            {
                return;
            }
            configured = wanted;
            var options = new ControllerOptions
            {
                DisplaySize = display,
                FramesPerSecond = wanted.Rate,
                MinScale = wanted.Min,
                MaxScale = wanted.Max,
                Steps = wanted.Steps,
                TimesIncludeVsync = !wanted.HasGpuTimer,
            };
            controller ??= new Controller(options);
            controller.Configure(options);
        }

        private void ReportTimes()
        {
            FrameTimingManager.CaptureFrameTimings();
            ref FrameTiming timing = ref timings[0];
            if (FrameTimingManager.GetLatestTimings(1, timings) > 0 && timing.gpuFrameTime > 0 &&
                timing.frameStartTimestamp != lastTimestamp)
            {
                lastTimestamp = timing.frameStartTimestamp;
                lastTimedFrame = frame;
                controller.Report(frame - TimingDelayFrames, (float)timing.gpuFrameTime,
                    (float)Math.Max(timing.cpuMainThreadFrameTime, timing.cpuRenderThreadFrameTime));
            }
            else if (!configured.HasGpuTimer)
            {
                controller.Report(frame - 1, 1000 * Time.unscaledDeltaTime, 0);
            }
        }

        // NaN gives the least.
        private static float Within(float value, float least, float most) =>
            value > least ? Math.Min(value, most) : least;
    }
}
