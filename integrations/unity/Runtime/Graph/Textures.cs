using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;

namespace Vernier
{
    using Core;

    /// <summary>Makes 2D textures that clamp. On OpenGL a shader gets the texture's filter, not its own.</summary>
    internal static class Textures
    {
        public static TextureHandle Transient(RenderGraph graph, string name, Size size, GraphicsFormat format,
            bool filtered) => graph.CreateTexture(new TextureDesc(size.Width, size.Height)
            {
                name = name,
                format = format,
                filterMode = FilterOf(filtered),
                wrapMode = TextureWrapMode.Clamp,
                clearBuffer = false,
            });

        /// <summary>Imports a texture that outlives the graph, after replacing it if it does not fit.</summary>
        public static TextureHandle Persistent(RenderGraph graph, ref RTHandle handle, string name, Size size,
            GraphicsFormat format, bool filtered)
        {
            RenderTexture texture = handle?.rt;
            if (texture == null || texture.width != size.Width || texture.height != size.Height ||
                texture.graphicsFormat != format)
            {
                handle?.Release();
                var descriptor = new RenderTextureDescriptor(size.Width, size.Height, format, GraphicsFormat.None);
                name = "Vernier " + name;
                handle = RTHandles.Alloc(descriptor, FilterOf(filtered), TextureWrapMode.Clamp, name: name);
            }
            return graph.ImportTexture(handle);
        }

        public static void Release(ref RTHandle handle)
        {
            handle?.Release();
            handle = null;
        }

        public static GraphicsFormat FormatOf(ImageFormat format) => format switch
        {
            ImageFormat.R8 => GraphicsFormat.R8_UNorm,
            ImageFormat.RG8 => GraphicsFormat.R8G8_UNorm,
            ImageFormat.RGBA8 => GraphicsFormat.R8G8B8A8_UNorm,
            ImageFormat.RGB10A2 => GraphicsFormat.A2B10G10R10_UNormPack32,
            ImageFormat.R16F => GraphicsFormat.R16_SFloat,
            ImageFormat.RG16F => GraphicsFormat.R16G16_SFloat,
            ImageFormat.RGBA16F => GraphicsFormat.R16G16B16A16_SFloat,
            ImageFormat.R32F => GraphicsFormat.R32_SFloat,
            _ => GraphicsFormat.R32G32B32A32_SFloat,
        };

        private static FilterMode FilterOf(bool filtered) => filtered ? FilterMode.Bilinear : FilterMode.Point;
    }
}
