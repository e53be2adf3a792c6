using System;
using UnityEngine;

namespace Vernier
{
    /// <summary>The most frames a second that Unity will draw, by the rules of Application.targetFrameRate.</summary>
    internal static class FrameRateLimit
    {
        public const float None = 1000;

        private const int PhoneDefault = 30;
        private const double RefreshTolerance = 0.02; // a display of 60.1 Hz meets a target of 60

        public static float Current
        {
            get
            {
                int target = Application.targetFrameRate;
                float asked = target > 0 ? target : Application.isMobilePlatform ? PhoneDefault : None;
                double refresh = Screen.currentResolution.refreshRateRatio.value;
                if (!(refresh >= 1)) // some displays do not say
                {
                    return asked;
                }
                // Phones ignore vSyncCount, and show each frame for a whole number of refreshes.
                if (Application.isMobilePlatform)
                {
                    return (float)(refresh / Math.Ceiling(refresh * (1 - RefreshTolerance) / asked));
                }
                if (QualitySettings.vSyncCount > 0)
                {
                    return (float)refresh / QualitySettings.vSyncCount;
                }
                return Application.platform == RuntimePlatform.WebGLPlayer ? Math.Min(asked, (float)refresh) : asked;
            }
        }
    }
}
