// Checked against UnityCsReference 6000.0 to 6000.7, Runtime/Export/{Application,Debug,Graphics,SystemInfo,Time}.
using System;
using StandIn;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace UnityEngine;

public enum ColorSpace { Gamma, Linear }

public enum RuntimePlatform { WindowsPlayer = 2, IPhonePlayer = 8, Android = 11, WebGLPlayer = 17 }

public sealed class SystemInfo
{
    public static GraphicsDeviceType graphicsDeviceType => Platform.Current.Api;
    public static string graphicsDeviceName => new(Platform.Current.GpuName.AsSpan());
    public static bool graphicsUVStartsAtTop => !Platform.Current.IsOpenGL;
    public static bool usesReversedZBuffer => !Platform.Current.IsOpenGL;
    public static bool supportsGpuRecorder => !Platform.Current.IsOpenGL;
#if UNITY_6000_5_OR_NEWER
    public static bool supportsBackbufferInMultipleRenderTargets => Platform.Current.MixesBackBuffer;
#endif

    public static GraphicsFormat GetGraphicsFormat(DefaultFormat format) =>
        QualitySettings.activeColorSpace == ColorSpace.Linear ? GraphicsFormat.R8G8B8A8_SRGB
            : GraphicsFormat.R8G8B8A8_UNorm;

    public static bool IsFormatSupported(GraphicsFormat format, GraphicsFormatUsage usage) =>
        usage < GraphicsFormatUsage.Render || !Platform.Current.UndrawableFormats.Contains(format);
}

public struct RefreshRate
{
    public uint numerator, denominator;

    public readonly double value => (double)numerator / denominator;
}

public struct Resolution
{
    public RefreshRate refreshRateRatio { get; set; }
}

public sealed class Screen
{
    public static int width => Platform.Current.BackBuffer.width;
    public static int height => Platform.Current.BackBuffer.height;
    public static int msaaSamples => Platform.Current.BackBuffer.antiAliasing;
    public static Rect safeArea => new(0, 0, width, height);

    public static Resolution currentResolution =>
        new() { refreshRateRatio = new() { numerator = Platform.Current.RefreshMillihertz, denominator = 1000 } };
}

public static class ScalableBufferManager
{
    public static float widthScaleFactor => Platform.Current.HardwareScale;
    public static float heightScaleFactor => Platform.Current.HardwareScale;
}

public class Graphics
{
    public static bool preserveFramebufferAlpha => Platform.Current.PreservesAlpha;
}

public class Display
{
    public static Display main { get; } = new();
    public bool requiresSrgbBlitToBackbuffer => Platform.Current.BackBufferLacksSrgb;
}

public sealed class QualitySettings : Object
{
    public static ColorSpace activeColorSpace => Platform.Current.ColorSpace;
    public static int vSyncCount => Platform.Current.VSyncCount;
}

public class Time
{
    public static int frameCount => Platform.Current.FrameCount;
    public static float unscaledDeltaTime => Platform.Current.FrameSeconds;
}

public class Application
{
    public static RuntimePlatform platform => Platform.Current.Player;
    public static bool isMobilePlatform => platform is RuntimePlatform.Android or RuntimePlatform.IPhonePlayer;
    public static int targetFrameRate { get; set; } = -1;
}

public class Debug
{
#if ENABLE_PROFILER
    public static bool isDebugBuild => true;
#else
    public static bool isDebugBuild => false;
#endif

    public static void Log(object message) { }
    public static void LogWarning(object message) => Platform.Current.Log.Add($"warning: {message}");
    public static void LogWarning(object message, Object context) => LogWarning(message);
    public static void LogError(object message) => Platform.Current.Log.Add($"error: {message}");
}

/// <summary>Times are in milliseconds.</summary>
public struct FrameTiming
{
    public double cpuFrameTime, cpuMainThreadFrameTime, cpuMainThreadPresentWaitTime, cpuRenderThreadFrameTime,
        gpuFrameTime;
    public ulong frameStartTimestamp;
}

public static class FrameTimingManager
{
    public static bool IsFeatureEnabled() => Platform.Current.Timing != null;
    public static void CaptureFrameTimings() { }

    public static uint GetLatestTimings(uint numFrames, FrameTiming[] timings)
    {
        timings[0] = Platform.Current.Timing.GetValueOrDefault();
        return IsFeatureEnabled() ? 1u : 0u;
    }
}
