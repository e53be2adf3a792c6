// Checked against UnityCsReference 6000.0 to 6000.7, Runtime/Export/Graphics/Texture{,.bindings}.cs.
using StandIn;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace UnityEngine;

public enum FilterMode { Point, Bilinear }

public enum TextureWrapMode { Repeat, Clamp }

public class Texture : Object
{
    /// <summary>What memory holds before it is written: magenta, with a NaN where the format can hold one.</summary>
    internal static readonly Color Garbage = new(1000, float.NaN, 1000, 0.5f);

    nint _image;
    Color? _fill = Garbage; // put off until needed, since most of it never is

    private protected Texture(int width, int height, GraphicsFormat format)
    {
        Misuse.Unless(width > 0 && height > 0 && format != GraphicsFormat.None, "A texture lacks a size or a format.");
        Misuse.Unless(SystemInfo.IsFormatSupported(format, GraphicsFormatUsage.Render),
            "A texture's format is unsupported.");
        (this.width, this.height, graphicsFormat) = (width, height, format);
    }

    public virtual int width { get; }
    public virtual int height { get; }
    public virtual GraphicsFormat graphicsFormat { get; }
    public FilterMode filterMode { get; set; } = FilterMode.Bilinear;
    public TextureWrapMode wrapMode { get; set; } = TextureWrapMode.Clamp;

    internal nint Image
    {
        get
        {
            if (_fill is { } color)
            {
                Write(Picture.Of(width, height, (_, _) => color));
            }
            RequireAlive();
            return _image;
        }
    }

    internal void Fill(Color color) => _fill = color;

    internal void Write(Picture picture)
    {
        RequireAlive();
        _fill = null;
        _image = _image != 0 ? _image : Gpu.CreateImage(Gpu.VulkanFormat(graphicsFormat), width, height);
        Gpu.WriteImage(_image, picture.Texels);
    }

    internal Picture Read()
    {
        var picture = new Picture(width, height);
        Gpu.ReadImage(Image, picture.Texels);
        return picture;
    }

    private protected override void End()
    {
        if (_image != 0)
        {
            Gpu.DestroyImage(_image);
        }
    }
}

public sealed class Texture2D : Texture
{
    internal Texture2D(Color color) : base(4, 4, GraphicsFormat.R8G8B8A8_UNorm) => Fill(color);

    public static Texture2D blackTexture => field = field ? field : new(Color.clear);
}

public struct RenderTextureDescriptor(int width, int height, GraphicsFormat colorFormat,
    GraphicsFormat depthStencilFormat)
{
    public int width { get; set; } = width;
    public int height { get; set; } = height;
    public int msaaSamples { get; set; } = 1;
    public GraphicsFormat graphicsFormat { get; set; } = colorFormat;
    public GraphicsFormat depthStencilFormat { get; set; } = depthStencilFormat;
    public TextureDimension dimension { get; set; } = TextureDimension.Tex2D;
    public bool useDynamicScale { get; set; }
}

/// <summary>Samples are only counted. The stand-in draws one to a pixel.</summary>
public class RenderTexture(RenderTextureDescriptor desc)
    : Texture(desc.width, desc.height, desc.graphicsFormat != 0 ? desc.graphicsFormat : desc.depthStencilFormat)
{
    public RenderTextureDescriptor descriptor => desc;
    public int antiAliasing => desc.msaaSamples;
    public TextureDimension dimension => desc.dimension;
    public bool useDynamicScale { get; set; }

    internal bool IsPooled { get; set; }
}
