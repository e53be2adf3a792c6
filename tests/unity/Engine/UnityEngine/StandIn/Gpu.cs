using System.Runtime.InteropServices;
using UnityEngine;
using UnityEngine.Experimental.Rendering;

namespace StandIn;

/// <summary>The functions of tests/unity/native/drawing.cpp.</summary>
static unsafe class Gpu
{
    public enum DescriptorType { Sampler = 0, Texture = 2, Constants = 6 }

    public record struct Binding(DescriptorType Type, int Size, nint Data);

    public struct Draw
    {
        public nint VertexWords, FragmentWords;
        public int VertexWordCount, FragmentWordCount;
        public nint* Targets;
        public Binding* Bindings;
        public int TargetCount, BindingCount;
        public Rect Viewport;
        public Vector2 DepthRange;
    }

    // The loader looks for it from the folder of this assembly, build/unity/CONFIGURATION.
    public const string Library = "../libvernier_stand_in.so";

    // Depth lies in a colour image, as it is only ever written from the CPU or sampled.
    public static int VulkanFormat(GraphicsFormat format) => format switch
    {
        GraphicsFormat.R8_UNorm => 9,
        GraphicsFormat.R8G8_UNorm => 16,
        GraphicsFormat.R8G8B8A8_UNorm => 37,
        GraphicsFormat.R8G8B8A8_SRGB => 43,
        GraphicsFormat.A2B10G10R10_UNormPack32 => 64,
        GraphicsFormat.R16_SFloat => 76,
        GraphicsFormat.R16G16_SFloat => 83,
        GraphicsFormat.R16G16B16A16_SFloat => 97,
        GraphicsFormat.R32G32B32A32_SFloat => 109,
        GraphicsFormat.B10G11R11_UFloatPack32 => 122,
        _ when format == GraphicsFormat.R32_SFloat || GraphicsFormatUtility.IsDepthFormat(format) => 100,
        _ => throw new Misuse($"The stand-in has no {format}."),
    };

    [DllImport(Library, EntryPoint = "stand_in_create_image")]
    public static extern nint CreateImage(int format, int width, int height);

    [DllImport(Library, EntryPoint = "stand_in_destroy_image")]
    public static extern void DestroyImage(nint image);

    [DllImport(Library, EntryPoint = "stand_in_write_image")]
    public static extern void WriteImage(nint image, Color[] texels);

    [DllImport(Library, EntryPoint = "stand_in_read_image")]
    public static extern void ReadImage(nint image, [Out] Color[] texels);

    [DllImport(Library, EntryPoint = "stand_in_create_pipeline")]
    public static extern nint CreatePipeline(in Draw draw);

    [DllImport(Library, EntryPoint = "stand_in_draw")]
    public static extern void DrawTriangle(nint pipeline, in Draw draw);
}
