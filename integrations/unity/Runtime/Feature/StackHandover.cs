using System;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;
using UnityEngine.Rendering.Universal;

namespace Vernier
{
    using Core;

    /// <summary>
    /// Carries a base camera's upscaled picture to its first overlay camera. That one renders at display size, so URP
    /// gives it other textures than the base had.
    /// </summary>
    internal sealed class StackHandover : IDisposable
    {
        private const string ShaderResource = "Vernier/StackCopy";
        private const int ToColor = 0, ToDepth = 1;

        private static readonly int SourceId = Shader.PropertyToID("vernier_source");

        private readonly CallbackPass restore;
        private readonly Vector4[] sourceScale = new Vector4[1];
        private readonly Vector4[] sameSize = { new Vector4(1, 1, 0, 0) };
        private Material material;
        private RTHandle color, depth;
        private Size displaySize;
        private bool isWaiting;

        public StackHandover() => restore = new CallbackPass(RenderPassEvent.BeforeRendering, Restore);

        /// <summary>Whether the first overlay camera tests against the base camera's depth.</summary>
        public static bool NeedsDepth(UniversalAdditionalCameraData baseCamera)
        {
            foreach (Camera overlay in baseCamera.cameraStack)
            {
                if (overlay != null && overlay.isActiveAndEnabled)
                {
                    return overlay.TryGetComponent(out UniversalAdditionalCameraData data) && !data.clearDepth;
                }
            }
            return false;
        }

        /// <summary>In the base camera's graph: saves its depth, and returns the texture to upscale into.</summary>
        public TextureHandle Keep(RenderGraph graph, UniversalResourceData resources, Size displaySize,
            GraphicsFormat format, bool withDepth)
        {
            if (material == null)
            {
                material = Draw.NewMaterial(ShaderResource);
            }
            this.displaySize = displaySize;
            isWaiting = true;
            if (withDepth && SystemInfo.IsFormatSupported(GraphicsFormat.R32_SFloat, GraphicsFormatUsage.Render))
            {
                TextureDesc source = graph.GetTextureDesc(resources.cameraDepthTexture);
                var size = new Size(source.width, source.height);
                sourceScale[0] = new Vector4(
                    (float)size.Width / displaySize.Width, (float)size.Height / displaySize.Height, 0, 0);
                TextureHandle saved =
                    Textures.Persistent(graph, ref depth, "stack depth", size, GraphicsFormat.R32_SFloat, false);
                Copy(graph, "save depth", resources.cameraDepthTexture, saved, size, ToColor);
            }
            else
            {
                Textures.Release(ref depth);
            }
            return Textures.Persistent(graph, ref color, "stack colour", displaySize, format, false);
        }

        /// <summary>The overlay camera's renderer need not have the feature.</summary>
        public void BeginOverlay(ScriptableRenderer renderer)
        {
            if (isWaiting)
            {
                renderer.EnqueuePass(restore);
            }
        }

        public void Dispose()
        {
            isWaiting = false;
            Textures.Release(ref color);
            Textures.Release(ref depth);
            CoreUtils.Destroy(material);
            material = null;
        }

        private void Restore(RenderGraph graph, ContextContainer frameData)
        {
            // If URP gave up on that overlay camera, the pass has stayed in the queue for whichever came next.
            if (!isWaiting || frameData.Get<UniversalCameraData>().renderType != CameraRenderType.Overlay)
            {
                return;
            }
            isWaiting = false;
            UniversalResourceData resources = frameData.Get<UniversalResourceData>();
            Copy(graph, "restore colour", graph.ImportTexture(color), resources.cameraColor, displaySize, ToColor);
            if (depth != null)
            {
                Copy(graph, "restore depth", graph.ImportTexture(depth), resources.cameraDepth, displaySize, ToDepth);
            }
        }

        private void Copy(RenderGraph graph, string name, TextureHandle source, TextureHandle target, Size size,
            int shaderPass)
        {
            using IRasterRenderGraphBuilder builder = Draw.Add(graph, PassSamplers.Of("stack", name), material,
                shaderPass, size, shaderPass == ToDepth ? sourceScale : sameSize, out Draw draw);
            draw.Read(builder, SourceId, source);
            if (shaderPass == ToDepth)
            {
                builder.SetRenderAttachmentDepth(target, AccessFlags.WriteAll);
            }
            else
            {
                builder.SetRenderAttachment(target, 0, AccessFlags.WriteAll);
            }
        }
    }
}
