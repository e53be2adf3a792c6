using System;
using UnityEngine;

namespace Vernier
{
    // Assets store the numbers of these enumerators.

    public enum TechniqueChoice
    {
        Auto = 0,
        Quality = 1,
        Fast = 2,
        Spatial = 3,
        Bilinear = 4,
        [InspectorName("SGSR2 (to compare)")] Sgsr2 = 5,
        [InspectorName("FSR 1 (to compare)")] Fsr1 = 6,
    }

    public enum Placement
    {
        AfterPostProcessing = 0,
        BeforePostProcessing = 1,
    }

    public enum DevicePreset
    {
        AnyDevice,
        LowEndPhone,
        MidRangePhone,
        HighEndPhone,
        Desktop,
    }

    /// <summary>The renderer feature's settings. Any field may change between any two frames.</summary>
    [Serializable]
    public sealed class UpscalerSettings : TechniqueSettings
    {
        [Tooltip("Auto takes the best technique that the rules expect to fit the budget on this GPU.")]
        public TechniqueChoice Technique;

        [Tooltip("The GPU time that Auto may spend on upscaling."), Min(0.1f)]
        public float AutoBudgetMilliseconds = 4f;

        [Tooltip("After is the cheaper, as effects then run at render size. Spatial techniques always run after.")]
        public Placement Placement;

        [Tooltip("Never draws the screen and the history in one pass. Try it if a device shows a wrong picture.")]
        public bool SeparateScreenPass;

        /// <summary>New settings for a class of device.</summary>
        public static UpscalerSettings For(DevicePreset preset) => preset switch
        {
            DevicePreset.AnyDevice => new UpscalerSettings(),
            DevicePreset.LowEndPhone => new UpscalerSettings
            {
                Technique = TechniqueChoice.Fast,
                Mode = UpscaleMode.Performance,
                Motion = MotionSource.Depth,
            },
            DevicePreset.MidRangePhone => new UpscalerSettings
            {
                Technique = TechniqueChoice.Fast,
                Mode = UpscaleMode.Balanced,
            },
            DevicePreset.HighEndPhone => new UpscalerSettings { Technique = TechniqueChoice.Quality },
            DevicePreset.Desktop => new UpscalerSettings
            {
                Technique = TechniqueChoice.Quality,
                Placement = Placement.BeforePostProcessing,
            },
            _ => throw new ArgumentOutOfRangeException(nameof(preset)),
        };

        public UpscalerSettings Copy() => (UpscalerSettings)MemberwiseClone();
    }
}
