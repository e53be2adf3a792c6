using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;

namespace Vernier
{
    using Core;

    /// <summary>Passes that change what URP has told all shaders about the camera.</summary>
    internal sealed class Globals
    {
        private static readonly ProfilingSampler Sampler = new ProfilingSampler("Vernier globals");
        private static readonly int MipBiasId = Shader.PropertyToID("_GlobalMipBias");
        private static readonly int ScreenSizeId = Shader.PropertyToID("_ScreenSize");

        private int id;
        private Vector4 value;
        private Matrix4x4 view, projection;

        public static void SetMipBias(RenderGraph graph, float bias) =>
            SetVector(graph, MipBiasId, new Vector4(bias, Mathf.Pow(2, bias), 0, 0));

        public static void SetScreenSize(RenderGraph graph, Size size) =>
            SetVector(graph, ScreenSizeId, new Vector4(size.Width, size.Height, 1f / size.Width, 1f / size.Height));

        public static void SetMatrices(RenderGraph graph, Matrix4x4 view, Matrix4x4 projection)
        {
            using IRasterRenderGraphBuilder builder = Add(graph, out Globals pass);
            pass.view = view;
            pass.projection = projection;
            builder.SetRenderFunc(static (Globals data, RasterGraphContext context) =>
                context.cmd.SetViewProjectionMatrices(data.view, data.projection));
        }

        private static void SetVector(RenderGraph graph, int id, Vector4 value)
        {
            using IRasterRenderGraphBuilder builder = Add(graph, out Globals pass);
            pass.id = id;
            pass.value = value;
            builder.SetRenderFunc(static (Globals data, RasterGraphContext context) =>
                context.cmd.SetGlobalVector(data.id, data.value));
        }

        private static IRasterRenderGraphBuilder Add(RenderGraph graph, out Globals pass)
        {
            IRasterRenderGraphBuilder builder = graph.AddRasterRenderPass(Sampler.name, out pass, Sampler);
            builder.AllowGlobalStateModification(true);
            builder.AllowPassCulling(false);
            return builder;
        }
    }
}
