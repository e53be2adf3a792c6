using System;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;

namespace Vernier
{
    using Core;

    /// <summary>Turns the passes that a context plans into Render Graph passes, and owns its images.</summary>
    internal sealed class Interpreter : IDisposable
    {
        private static readonly int[] TextureIds = Array.ConvertAll(Shaders.TextureNames, Shader.PropertyToID);

        private readonly Material material;
        private readonly Vector4[] constants = new Vector4[Shaders.ConstantVectors];
        private readonly TextureHandle[] images;
        private readonly RTHandle[] persistent;
        private readonly LocalKeyword[] keywords;

        public Interpreter(Technique technique)
        {
            Technique = technique;
            Context = new Context(technique);
            material = Draw.NewMaterial(technique.ShaderResource);
            keywords = Array.ConvertAll(Shaders.KeywordNames, name => material.shader.keywordSpace.FindKeyword(name));
            images = new TextureHandle[Context.ImageCount];
            persistent = new RTHandle[Context.ImageCount];
        }

        public Technique Technique { get; }

        public Context Context { get; }

        /// <summary>Gives one of the caller's images to the next <see cref="Record"/>.</summary>
        public void Bind(int image, TextureHandle texture) => images[image] = texture;

        /// <summary>Adds the planned passes. Only once in a graph, as a material has one set of keywords.</summary>
        public void Record(RenderGraph graph)
        {
            TakePlan();
            for (int image = ImageId.Own; image < images.Length; image++)
            {
                images[image] = TextureOf(graph, image);
            }
            for (int i = 0; i < Context.PassCount; i++)
            {
                Pass pass = Context.PassAt(i);
                using IRasterRenderGraphBuilder builder = Draw.Add(graph, PassSamplers.Of(Technique.Id, pass.Name),
                    material, pass.ShaderPass, pass.Size, constants, out Draw draw);
                for (int input = 0; input < pass.InputCount; input++)
                {
                    draw.Read(builder, TextureIds[pass.InputAt(input).Property], images[pass.InputAt(input).Image]);
                }
                for (int target = 0; target < pass.TargetCount; target++)
                {
                    builder.SetRenderAttachment(images[pass.TargetAt(target)], target, AccessFlags.WriteAll);
                }
            }
            Array.Clear(images, 0, images.Length); // handles die with their graph
        }

        /// <summary>
        /// Draws the planned passes from black textures to spare targets. Each claims to read the last, or Render Graph
        /// would merge them into one render pass, whose pipelines no real frame uses.
        /// </summary>
        public void Rehearse(RenderGraph graph, ProfilingSampler sampler, GraphicsFormat outputFormat,
            ref TextureHandle lastTarget)
        {
            TakePlan();
            for (int i = 0; i < Context.PassCount; i++)
            {
                Pass pass = Context.PassAt(i);
                using IRasterRenderGraphBuilder builder =
                    Draw.Add(graph, sampler, material, pass.ShaderPass, pass.Size, constants, out Draw draw);
                builder.AllowPassCulling(false);
                if (lastTarget.IsValid())
                {
                    builder.UseTexture(lastTarget);
                }
                for (int input = 0; input < pass.InputCount; input++)
                {
                    draw.Read(builder, TextureIds[pass.InputAt(input).Property], TextureHandle.nullHandle);
                }
                for (int target = 0; target < pass.TargetCount; target++)
                {
                    int image = pass.TargetAt(target);
                    GraphicsFormat format =
                        image == ImageId.Output ? outputFormat : Textures.FormatOf(Context.ImageAt(image).Format);
                    lastTarget = Textures.Transient(graph, sampler.name, pass.Size, format, false);
                    builder.SetRenderAttachment(lastTarget, target, AccessFlags.WriteAll);
                }
            }
        }

        public void Dispose()
        {
            CoreUtils.Destroy(material);
            for (int image = 0; image < persistent.Length; image++)
            {
                Textures.Release(ref persistent[image]);
            }
        }

        private void TakePlan()
        {
            ReadOnlySpan<float> values = Context.Constants;
            for (int i = 0; i < constants.Length; i++)
            {
                constants[i] = new Vector4(values[4 * i], values[4 * i + 1], values[4 * i + 2], values[4 * i + 3]);
            }
            for (int bit = 0; bit < keywords.Length; bit++)
            {
                if (keywords[bit].isValid) // a shader declares only those that it needs
                {
                    material.SetKeyword(keywords[bit], (Context.Keywords >> bit & 1) != 0);
                }
            }
        }

        private TextureHandle TextureOf(RenderGraph graph, int number)
        {
            Image image = Context.ImageAt(number);
            if (image.Size.IsEmpty)
            {
                return TextureHandle.nullHandle;
            }
            GraphicsFormat format = Textures.FormatOf(image.Format);
            return image.Persistent
                ? Textures.Persistent(graph, ref persistent[number], image.Name, image.Size, format, image.Filtered)
                : Textures.Transient(graph, image.Name, image.Size, format, image.Filtered);
        }
    }
}
