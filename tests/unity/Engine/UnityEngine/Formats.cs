// Checked against UnityCsReference 6000.0 to 6000.7,
// Runtime/Export/Graphics/{GraphicsEnums,GraphicsFormatUtility.bindings}.cs.
namespace UnityEngine.Experimental.Rendering;

public enum GraphicsFormat
{
    None = 0,
    R8G8B8A8_SRGB = 4,
    R8_UNorm = 5,
    R8G8_UNorm = 6,
    R8G8B8A8_UNorm = 8,
    R16_SFloat = 45,
    R16G16_SFloat = 46,
    R16G16B16A16_SFloat = 48,
    R32_SFloat = 49,
    R32G32B32A32_SFloat = 52,
    B10G11R11_UFloatPack32 = 74,
    A2B10G10R10_UNormPack32 = 75,
    D24_UNorm_S8_UInt = 92,
    D32_SFloat_S8_UInt = 94,
}

public enum DefaultFormat { LDR }

[System.Flags]
public enum GraphicsFormatUsage { None = 0, Sample = 1 << 0, Linear = 1 << 1, Render = 1 << 4, Blend = 1 << 5 }

public class GraphicsFormatUtility
{
    public static bool IsDepthFormat(GraphicsFormat format) => format >= GraphicsFormat.D24_UNorm_S8_UInt;

    public static bool IsHDRFormat(GraphicsFormat format) =>
        format is >= GraphicsFormat.R16_SFloat and <= GraphicsFormat.B10G11R11_UFloatPack32;

    public static bool HasAlphaChannel(GraphicsFormat format) => format is GraphicsFormat.R8G8B8A8_SRGB
        or GraphicsFormat.R8G8B8A8_UNorm or GraphicsFormat.R16G16B16A16_SFloat or GraphicsFormat.R32G32B32A32_SFloat
        or GraphicsFormat.A2B10G10R10_UNormPack32;
}
