using System.Collections.Generic;
using UnityEngine;

namespace Vernier
{
    /// <summary>
    /// Holds off Unity's own dynamic resolution for upscaled cameras, as it would shrink URP's textures behind their
    /// descriptors. That lasts until all cameras have rendered: URP reads a base camera's flag again for each overlay.
    /// </summary>
    internal static class HardwareScaling
    {
        private static readonly List<Camera> Suspended = new List<Camera>();

        public static bool IsShrinking =>
            ScalableBufferManager.widthScaleFactor < 1 || ScalableBufferManager.heightScaleFactor < 1;

        public static bool IsOverruled(Camera camera) => IsShrinking && Suspended.Contains(camera);

        /// <summary>Call it before URP describes the camera's target.</summary>
        public static void Suspend(Camera camera)
        {
            if (camera.allowDynamicResolution)
            {
                camera.allowDynamicResolution = false;
                Suspended.Add(camera);
            }
        }

        public static void ResumeAll()
        {
            foreach (Camera camera in Suspended)
            {
                if (camera != null)
                {
                    camera.allowDynamicResolution = true;
                }
            }
            Suspended.Clear();
        }
    }
}
