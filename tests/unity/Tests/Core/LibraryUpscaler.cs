using System;
using System.Numerics;
using System.Runtime.InteropServices;
using StandIn;
using UnityEngine.Experimental.Rendering;
using Vernier.Core;
using Bool = Vernier.Tests.Core.Library.Bool;

namespace Vernier.Tests.Core;

/// <summary>A context of the native library on the stand-in's device, by way of native/reference.cpp.</summary>
sealed class LibraryUpscaler : IDisposable
{
    record struct Desc(nint Upscaler, Size Display, int OutputFormat, Bool ToneMapped, Bool MotionImage, Bool Reactive,
        Bool Sharpen, Bool Half, Bool Alpha, Bool OffScreen);

    public record struct Inputs(nint Color, nint Depth, nint Motion, nint Reactive, nint OpaqueColor, nint Output,
        Vector2 Jitter, float Exposure, float Sharpness, Matrix4x4 View, Matrix4x4 Projection, Bool Reset);

    readonly nint _context;

    /// <summary>With no id it makes the reactive mask.</summary>
    public LibraryUpscaler(string id, Size display, GraphicsFormat format, Options options = default,
        bool sharpens = false)
    {
        nint name = Marshal.StringToHGlobalAnsi(id);
        _context = Create(new(name, display, Gpu.VulkanFormat(format), options.ToneMapped, options.MotionImage,
            options.ReactiveMask, sharpens, options.HalfPrecision, options.UpscaleAlpha, options.OffScreen));
        Marshal.FreeHGlobal(name);
    }

    public void Run(in Inputs inputs) => Run(_context, inputs);

    public void Dispose() => Destroy(_context);

    [DllImport(Gpu.Library, EntryPoint = "stand_in_create_reference")]
    static extern nint Create(in Desc desc);

    [DllImport(Gpu.Library, EntryPoint = "stand_in_destroy_reference")]
    static extern void Destroy(nint context);

    [DllImport(Gpu.Library, EntryPoint = "stand_in_run_reference")]
    static extern void Run(nint context, in Inputs inputs);
}
