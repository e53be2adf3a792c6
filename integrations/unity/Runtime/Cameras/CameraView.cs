using System;
using UnityEngine;
using UnityEngine.Rendering.Universal;

namespace Vernier
{
    using Core;

    /// <summary>All that Vernier keeps for one base camera.</summary>
    internal sealed class CameraView : IDisposable
    {
        public UpscalerStatus Status;

        private Obstacle lastObstacle;

        public CameraView(Camera camera)
        {
            Camera = camera;
            Feature = new FeaturePasses(this);
        }

        public Camera Camera { get; }

        /// <summary>Null for a camera that a script made without it.</summary>
        public UniversalAdditionalCameraData Data { get; private set; }

        public ScriptableRenderer Renderer { get; private set; }

        public bool Is2D => VernierFeature.DataOf(Renderer) is Renderer2DData;

        public Size DisplaySize => new Size(Camera.pixelWidth, Camera.pixelHeight);

        public Upscale Upscale { get; } = new Upscale();

        public Chooser Chooser { get; } = new Chooser();

        public FeaturePasses Feature { get; }

        /// <summary>The history says nothing about the next frame to be planned.</summary>
        public bool IsCut { get; set; }

        public int LastFrame { get; private set; }

        /// <summary>The render scale that an IUpscaler wants and cannot ask URP for, or 0.</summary>
        public float ScaleForNextFrame { get; set; }

        /// <summary>Returns the camera's render scale, or 0 if the URP asset's holds.</summary>
        public float Begin(UniversalAdditionalCameraData data)
        {
            Data = data;
            Renderer = data != null ? data.scriptableRenderer : UniversalRenderPipeline.asset.scriptableRenderer;
            IsCut |= data != null && data.resetHistory; // URP is about to clear its flag
            LastFrame = Time.frameCount;
            Status = default;
            float wanted = ScaleForNextFrame;
            ScaleForNextFrame = 0;
#if ENABLE_UPSCALER_FRAMEWORK && UNITY_6000_6_OR_NEWER && !UNITY_6000_7_OR_NEWER
            FrameworkPasses.BeginUnasked(this);
#endif
            Feature.Begin(VernierFeature.On(Renderer));
            return Feature.Scale > 0 || wanted == 0 || Obstacles.HasStack(this) ? Feature.Scale : wanted;
        }

        public void End()
        {
            IsCut |= !Status.IsUpscaling;
            if (Status.IsUpscaling && HardwareScaling.IsOverruled(Camera))
            {
                Status.Note ??= "The camera's URP Dynamic Resolution is ignored: use Vernier Dynamic Resolution.";
            }
            if (Status.Obstacle == lastObstacle)
            {
                return;
            }
            lastObstacle = Status.Obstacle;
            if (!Status.IsUpscaling)
            {
                Dispose();
                // A player has no inspector to show the status.
                if (Status.Obstacle != Obstacle.NotSetUp && Status.Obstacle != Obstacle.Xr)
                {
                    Debug.LogWarning($"Vernier, camera \"{Camera.name}\": {Status}", Camera);
                }
            }
        }

        /// <summary>Frees all GPU memory. The view can be used again.</summary>
        public void Dispose()
        {
            Upscale.Dispose();
            Feature.Dispose();
        }
    }
}
