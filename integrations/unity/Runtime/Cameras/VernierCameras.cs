using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.Universal;

namespace Vernier
{
    /// <summary>Follows URP from camera to camera, and answers for each.</summary>
    public static class VernierCameras
    {
        private const int IdleFramesBeforeRelease = 120;

        private static readonly List<CameraView> Views = new List<CameraView>();

        // The cameras that have begun and not ended: a mirror's may render within another's callback. The view is
        // null for all but base game cameras, and the scale is 0 where the asset's own holds.
        private static readonly List<(CameraView View, float Scale)> Open = new List<(CameraView, float)>();

        // How many were open as each nested context began.
        private static readonly Stack<int> OpenOutside = new Stack<int>();

        private static CameraView stackBase;

        /// <summary>What happened when a base camera last rendered.</summary>
        public static UpscalerStatus StatusOf(Camera camera) => Find(camera)?.Status ?? default;

        /// <summary>Call this on a camera cut, so that the last shot does not linger.</summary>
        public static void ResetHistory(Camera camera)
        {
            CameraView view = Find(camera);
            if (view != null)
            {
                view.IsCut = true;
            }
        }

        /// <summary>The active feature on the renderer of a camera, or null.</summary>
        public static VernierFeature FeatureOf(Camera camera) =>
            Find(camera) is CameraView view ? VernierFeature.On(view.Renderer) : null;

        internal static IReadOnlyList<CameraView> All => Views;

        /// <summary>The base game camera that is rendering, or null.</summary>
        internal static CameraView Current => Open.Count > 0 ? Open[Open.Count - 1].View : null;

        /// <summary>May be called any number of times.</summary>
        internal static void Watch()
        {
            RenderPipelineManager.beginContextRendering -= BeginContext;
            RenderPipelineManager.beginContextRendering += BeginContext;
            RenderPipelineManager.beginCameraRendering -= BeginCamera;
            RenderPipelineManager.beginCameraRendering += BeginCamera;
            RenderPipelineManager.endCameraRendering -= EndCamera;
            RenderPipelineManager.endCameraRendering += EndCamera;
            RenderPipelineManager.endContextRendering -= EndContext;
            RenderPipelineManager.endContextRendering += EndContext;
            // The editor also disposes of the pipeline before it reloads scripts.
            RenderPipelineManager.activeRenderPipelineDisposed -= ReleaseAll;
            RenderPipelineManager.activeRenderPipelineDisposed += ReleaseAll;
        }

        private static void ReleaseAll()
        {
            foreach (CameraView view in Views)
            {
                view.Dispose();
            }
            Views.Clear();
        }

        private static CameraView Find(Camera camera)
        {
            foreach (CameraView view in Views)
            {
                if (ReferenceEquals(view.Camera, camera))
                {
                    return view;
                }
            }
            return null;
        }

        private static void BeginContext(ScriptableRenderContext context, List<Camera> cameras)
        {
            if (Open.Count > 0)
            {
                OpenOutside.Push(Open.Count);
            }
        }

        private static void BeginCamera(ScriptableRenderContext context, Camera camera)
        {
            Open.Add(default);
            if (camera.cameraType == CameraType.Game && UniversalRenderPipeline.asset != null)
            {
                camera.TryGetComponent(out UniversalAdditionalCameraData data);
                bool isOverlay = data != null && data.renderType == CameraRenderType.Overlay;
                Open[Open.Count - 1] = isOverlay ? BeginOverlay(camera, data) : Begin(camera, data);
            }
            ApplyScale(Open[Open.Count - 1].Scale);
        }

        private static (CameraView, float) Begin(Camera camera, UniversalAdditionalCameraData data)
        {
            if (Open.Count == 1)
            {
                stackBase = null;
            }
            CameraView view = Find(camera);
            if (view == null)
            {
                view = new CameraView(camera);
                Views.Add(view);
            }
            return (view, view.Begin(data));
        }

        private static (CameraView, float) BeginOverlay(Camera camera, UniversalAdditionalCameraData data)
        {
            if (stackBase != null)
            {
                HardwareScaling.Suspend(camera);
            }
            stackBase?.Feature.Stack.BeginOverlay(data.scriptableRenderer);
            return (null, OverlayScale);
        }

        // Overlay cameras share their base's textures, so they keep its scale unless it has been upscaled.
        private static float OverlayScale =>
            stackBase == null ? 0 : stackBase.Status.IsUpscaling ? 1 : stackBase.Feature.Scale;

        private static void EndCamera(ScriptableRenderContext context, Camera camera)
        {
            if (Open.Count == 0)
            {
                return; // watching began while this camera rendered
            }
            CameraView view = Current;
            Open.RemoveAt(Open.Count - 1);
            view?.End();
            if (view != null && view.Feature.HasOverlays)
            {
                stackBase = view;
            }
            // URP reads an overlay camera's scale before it announces that camera.
            bool overlayMayFollow = Open.Count == 0 || (view != null && view == stackBase);
            ApplyScale(overlayMayFollow ? OverlayScale : Open[Open.Count - 1].Scale);
        }

        private static void EndContext(ScriptableRenderContext context, List<Camera> cameras)
        {
            // If a script throws in a camera's callback, that camera never ends, but its context does.
            int outside = OpenOutside.Count > 0 ? OpenOutside.Pop() : 0;
            while (Open.Count > outside)
            {
                EndCamera(context, null);
            }
            if (Open.Count > 0)
            {
                ApplyScale(Open[Open.Count - 1].Scale);
                return;
            }
            stackBase = null;
            AssetOverride.Restore();
            HardwareScaling.ResumeAll();
            for (int i = Views.Count - 1; i >= 0; i--)
            {
                if (Views[i].Camera == null)
                {
                    Views[i].Dispose();
                    Views.RemoveAt(i);
                }
                else if (Time.frameCount - Views[i].LastFrame > IdleFramesBeforeRelease)
                {
                    Views[i].Dispose();
                }
            }
        }

        private static void ApplyScale(float scale)
        {
            if (scale > 0)
            {
                AssetOverride.Apply(scale);
            }
            else
            {
                AssetOverride.Restore();
            }
        }
    }
}
