// Checked against Core RP 17.5, RenderGraph/RenderGraphResource{Texture,Registry}.cs. Earlier versions are confirmed
// only by URP's calls to them.
using StandIn;
using UnityEngine.Experimental.Rendering;

namespace UnityEngine.Rendering.RenderGraphModule;

public readonly struct TextureHandle
{
    internal TextureHandle(GraphTexture resource) => Resource = resource;

    internal GraphTexture Resource { get; }

    public static TextureHandle nullHandle => default;

    /// <summary>Only within the graph that made it.</summary>
    public bool IsValid() => Resource is { HasExpired: false };

    public TextureDesc GetDescriptor(RenderGraph renderGraph) => renderGraph.GetTextureDesc(this);

    public static implicit operator Texture(TextureHandle texture) => (RTHandle)texture;
    public static implicit operator RenderTexture(TextureHandle texture) => (RTHandle)texture;
    public static implicit operator RTHandle(TextureHandle texture) =>
        texture.IsValid() ? texture.Resource.Resolve() : null;
}

public struct TextureDesc
{
    public int width, height, slices;
    public GraphicsFormat format;
    public FilterMode filterMode;
    public TextureWrapMode wrapMode;
    public TextureDimension dimension;
    public MSAASamples msaaSamples;
    public bool useDynamicScale, clearBuffer, discardBuffer;
    public Color clearColor;
    public string name;

    public TextureDesc(int width, int height, bool dynamicResolution = false, bool xrReady = false) =>
        (this.width, this.height, slices, dimension, msaaSamples, useDynamicScale) =
            (width, height, 1, TextureDimension.Tex2D, MSAASamples.None, dynamicResolution);

    public GraphicsFormat colorFormat
    {
        readonly get => GraphicsFormatUtility.IsDepthFormat(format) ? 0 : format;
        set => format = value;
    }
}

public struct ImportResourceParams
{
    public bool clearOnFirstUse, discardOnLastUse;
    public Color clearColor;
}

/// <summary>A texture of one graph. Unless it is imported, it has memory only from its first use to its last.</summary>
sealed class GraphTexture(RenderGraph graph, TextureDesc desc, RTHandle imported)
{
    public TextureDesc Desc => desc;
    public bool IsImported { get; } = imported != null;
    public bool IsCameraTarget { get; init; }
    public bool IsScreen { get; init; }
    public bool HasExpired { get; set; }
    public bool IsWritten { get; set; }
    public RTHandle Memory { get; set; } = imported;

    public RTHandle Resolve()
    {
        using var scope = Heap.Engine();
        Misuse.Unless(graph.Executing != null, $"{desc.name} is used as a texture outside a render function.");
        Misuse.Unless(graph.Executing.Uses(this), $"{graph.Executing.Name} did not declare {desc.name}.");
        return Memory;
    }
}
