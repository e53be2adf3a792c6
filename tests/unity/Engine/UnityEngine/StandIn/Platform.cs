using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace StandIn;

/// <summary>The machine and the project's settings, as a test sets them up.</summary>
sealed class Platform
{
    public static Platform Current { get; set; } = new();

    /// <summary>
    /// The version 6000.Minor whose behaviour is followed: the newest up to this one whose source was read.
    /// </summary>
    public static int Minor =>
#if UNITY_6000_7_OR_NEWER
        7;
#elif UNITY_6000_5_OR_NEWER
        5;
#elif UNITY_6000_3_OR_NEWER
        3;
#else
        0;
#endif

    public RuntimePlatform Player = RuntimePlatform.Android;
    public GraphicsDeviceType Api = GraphicsDeviceType.Vulkan;
    public int ShaderLevel = 45;
    public string GpuName = "Adreno (TM) 740";
    public HashSet<GraphicsFormat> UndrawableFormats = [];
    public ColorSpace ColorSpace = ColorSpace.Linear;
    public bool CompatibilityMode;
    public bool HdrDisplay;
    public float HardwareScale = 1;
    public bool Headset;
    public bool PreservesAlpha;
    public bool BackBufferLacksSrgb;
    public int FrameCount = 1000; // Unity's has run on since the splash screen
    public float FrameSeconds = 1f / 60;
    public uint RefreshMillihertz = 60000;
    public int VSyncCount;
    public FrameTiming? Timing;
    public RenderTexture BackBuffer;
    public readonly List<string> Log = [];

    public bool IsOpenGL => Api is GraphicsDeviceType.OpenGLES3 or GraphicsDeviceType.OpenGLCore;

    /// <summary>Whether one pass may draw to the back buffer and to a texture.</summary>
    public bool MixesBackBuffer => !IsOpenGL;
}
