using System;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;

namespace Vernier
{
    using Core;

    /// <summary>The data of a pass that draws one triangle. Render Graph pools these objects.</summary>
    internal sealed class Draw
    {
        private const int MostInputs = 16;

        private static readonly int ConstantsId = Shader.PropertyToID(Shaders.ConstantsName);

        // A command buffer copies a block as it records, so all draws can share one.
        private static readonly MaterialPropertyBlock Block = new MaterialPropertyBlock();

        private readonly int[] properties = new int[MostInputs];
        private readonly TextureHandle[] textures = new TextureHandle[MostInputs];
        private int inputCount;
        private Material material;
        private int shaderPass;
        private Size size;
        private Vector4[] constants;

        /// <summary>Opens a pass. The caller adds inputs and targets, and disposes of the builder.</summary>
        public static IRasterRenderGraphBuilder Add(RenderGraph graph, ProfilingSampler sampler, Material material,
            int shaderPass, Size size, Vector4[] constants, out Draw draw)
        {
            IRasterRenderGraphBuilder builder = graph.AddRasterRenderPass(sampler.name, out draw, sampler);
            draw.inputCount = 0;
            draw.material = material;
            draw.shaderPass = shaderPass;
            draw.size = size;
            draw.constants = constants;
            builder.SetRenderFunc(static (Draw data, RasterGraphContext context) => data.Execute(context.cmd));
            return builder;
        }

        /// <summary>A null handle binds a black texture.</summary>
        public void Read(IRasterRenderGraphBuilder builder, int property, TextureHandle texture)
        {
            if (texture.IsValid())
            {
                builder.UseTexture(texture);
            }
            properties[inputCount] = property;
            textures[inputCount++] = texture;
        }

        public static Material NewMaterial(string resource) =>
            CoreUtils.CreateEngineMaterial(Resources.Load<Shader>(resource)
                ?? throw new InvalidOperationException($"The package lacks its shader {resource}."));

        private void Execute(RasterCommandBuffer commands)
        {
            Block.Clear();
            Block.SetVectorArray(ConstantsId, constants);
            for (int i = 0; i < inputCount; i++)
            {
                Texture texture = Texture2D.blackTexture;
                if (textures[i].IsValid())
                {
                    texture = textures[i];
                }
                Block.SetTexture(properties[i], texture);
            }
            commands.SetViewport(new Rect(0, 0, size.Width, size.Height));
            commands.DrawProcedural(Matrix4x4.identity, material, shaderPass, MeshTopology.Triangles, 3, 1, Block);
        }
    }
}
