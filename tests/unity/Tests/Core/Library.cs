using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Vernier.Core;

namespace Vernier.Tests.Core;

/// <summary>
/// The C library, through native/planning.cpp. Each struct is laid out as its twin there or in the C API.
/// </summary>
static unsafe class Library
{
    const string Module = StandIn.Gpu.Library;

    /// <summary>C's bool, which the marshaller would widen.</summary>
    public record struct Bool(byte Value)
    {
        public static implicit operator Bool(bool value) => new(value ? (byte)1 : (byte)0);
    }

    [InlineArray(8)]
    public struct Reserved
    {
        uint word;
    }

    public record struct PlanOptions(
        Bool ToneMapped, Bool ReversedDepth, Bool MotionImage, Bool ReactiveMask, Bool UpscaleAlpha, Bool HalfPrecision,
        Bool NeverStill, Bool OffScreen, PassChoice Passes);

    public record struct PlanFrame(
        PlanOptions Options, Size RenderSize, Size DisplaySize, Vector2 Jitter, float Exposure, float PreExposure,
        float Sharpness, Matrix4x4 View, Matrix4x4 Projection, Bool Reset);

    public record struct Picked(nint Id, nint GpuClass, int Precision, PassChoice Passes, float Milliseconds, int Fits);

    public record struct AutoDesc(
        float Budget, float Trial, Size MinRenderSize, Bool ColorOnly, int OtherFlags = 0, Reserved Reserved = default);

    public record struct Jitter(float X, float Y, uint Period, Bool MayScale);

    public record struct SizeRange(Size Optimal, Size Min, Size Max);

    public record struct ControllerDesc(
        Size DisplaySize, ControllerPreset Preset, float FramesPerSecond, float MinScale, float MaxScale,
        SizeRange Range, float Margin, float Hysteresis, float Cooldown, int Alignment, int Steps, Bool Vsync,
        Reserved Reserved = default);

    public record struct ControllerStatus(
        Size Size, Size MinSize, Size MaxSize, Limit Limit, float Budget, float Aim, float Fixed, float PerMegapixel,
        int IgnoredTimes, Reserved Reserved);

    public static readonly delegate* unmanaged<nint, long, float, Jitter> JitterOf =
        (delegate* unmanaged<nint, long, float, Jitter>)Function("vnr_upscaler_jitter");
    public static readonly delegate* unmanaged<nint, float, float> MipBias =
        (delegate* unmanaged<nint, float, float>)Function("vnr_upscaler_mip_bias");
    public static readonly delegate* unmanaged<nint, Size, QualityMode, SizeRange*, int> SizesOf =
        (delegate* unmanaged<nint, Size, QualityMode, SizeRange*, int>)Function("vnr_upscaler_resolution");
    public static readonly delegate* unmanaged<ControllerDesc*, nint, nint*, int> CreateController =
        (delegate* unmanaged<ControllerDesc*, nint, nint*, int>)Function("vnr_controller_create");
    public static readonly delegate* unmanaged<nint, void> DestroyController =
        (delegate* unmanaged<nint, void>)Function("vnr_controller_destroy");
    public static readonly delegate* unmanaged<nint, ControllerDesc*, int> Configure =
        (delegate* unmanaged<nint, ControllerDesc*, int>)Function("vnr_controller_configure");
    public static readonly delegate* unmanaged<nint, long, Size*, int> RenderSize =
        (delegate* unmanaged<nint, long, Size*, int>)Function("vnr_controller_render_size");
    public static readonly delegate* unmanaged<nint, long, float, float, int> Report =
        (delegate* unmanaged<nint, long, float, float, int>)Function("vnr_controller_report");
    public static readonly delegate* unmanaged<nint, float, int> SetHeadroom =
        (delegate* unmanaged<nint, float, int>)Function("vnr_controller_thermal_headroom");
    public static readonly delegate* unmanaged<nint, ControllerStatus*, int> GetStatus =
        (delegate* unmanaged<nint, ControllerStatus*, int>)Function("vnr_controller_get_status");

    public static nint Find(Technique technique) =>
        ((delegate* unmanaged<string, nint>)Function("vnr_upscaler_find"))(technique.Id);

    /// <summary>The frame that must give the package's plan: the library refuses what the package ignores.</summary>
    public static PlanFrame Translate(Technique technique, Frame frame)
    {
        Options options = frame.Options;
        bool alpha = options.UpscaleAlpha && technique.UpscalesAlpha;
        bool metered = frame.Exposure == 0 && !options.ToneMapped;
        Matrix4x4 projection = frame.Projection * Matrix4x4.CreateScale(1, 1, frame.ReversedDepth ? -1 : 1);
        return new(
            new(options.ToneMapped, frame.ReversedDepth, options.MotionImage, options.ReactiveMask, alpha,
                options.HalfPrecision, options.NeverStill, options.OffScreen,
                alpha || metered ? PassChoice.Two : options.Passes),
            frame.RenderSize, frame.DisplaySize, frame.Jitter, frame.Exposure, frame.PreExposure,
            technique.CanSharpen ? frame.Sharpness : 0, frame.View, projection, frame.Reset);
    }

    [DllImport(Module, EntryPoint = "planning_create")]
    public static extern nint Create(string id, Size display, PlanOptions[] options, int count);

    [DllImport(Module, EntryPoint = "planning_destroy")]
    public static extern void Destroy(nint context);

    [DllImport(Module, EntryPoint = "planning_record")]
    public static extern nint Record(nint context, string id, in PlanFrame frame, [Out] float[] constants,
        out uint switches);

    [DllImport(Module, EntryPoint = "planning_pick")]
    public static extern void Pick(string gpu, in PlanFrame frame, in AutoDesc wishes, out Picked picked);

    [DllImport(Module, EntryPoint = "planning_function")]
    static extern void* Function(string name);
}
