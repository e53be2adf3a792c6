using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using StandIn;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using UnityEngine.Rendering.Universal;
using Object = UnityEngine.Object;

namespace Vernier.Tests;

/// <summary>A URP project in play, with one camera and no feature. Static fields of scripts outlive it.</summary>
sealed class World
{
    public const int Width = 96, Height = 64;

    static readonly MethodInfo[] Initializers =
    [
        .. from path in Directory.EnumerateFiles(AppContext.BaseDirectory, "Vernier*.dll")
           from type in Assembly.LoadFrom(path).GetTypes()
           from method in type.GetMethods(BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic)
           let attribute = method.GetCustomAttribute<RuntimeInitializeOnLoadMethodAttribute>()
           where attribute != null
           orderby attribute.loadType descending
           select method,
    ];

    readonly List<Camera> _cameras = [];

    World(Platform platform)
    {
        Platform.Current = Platform = platform;
        Resize(Width, Height);
        Array.ForEach(Initializers, method => method.Invoke(null, null));
        VolumeManager.instance.stack = new()
        {
            Components =
            {
                [typeof(ColorAdjustments)] = ScriptableObject.CreateInstance<ColorAdjustments>(),
                [typeof(DepthOfField)] = ScriptableObject.CreateInstance<DepthOfField>(),
                [typeof(LensDistortion)] = ScriptableObject.CreateInstance<LensDistortion>(),
                [typeof(PaniniProjection)] = ScriptableObject.CreateInstance<PaniniProjection>(),
            },
        };
        var data = ScriptableObject.CreateInstance<UniversalRendererData>();
        (Asset.RendererData, Asset.Renderers) = ([data], [new UniversalRenderer { Features = data.rendererFeatures }]);
        GraphicsSettings.currentRenderPipeline = Asset;
        RenderPipelineManager.currentPipeline = Pipeline = new() { Scene = Scene };
        Camera = AddCamera();
    }

    public Platform Platform { get; }
    public UniversalRenderPipelineAsset Asset { get; } =
        ScriptableObject.CreateInstance<UniversalRenderPipelineAsset>();
    public UniversalRenderPipeline Pipeline { get; }
    public TestScene Scene { get; } = new();
    public Camera Camera { get; }
    public UniversalAdditionalCameraData CameraData => Camera.GetComponent<UniversalAdditionalCameraData>();

    /// <summary>With the bottom row first.</summary>
    public Picture Screen =>
        BuiltInPasses.Read(Platform.BackBuffer).Map(color => Platform.BackBufferLacksSrgb ? DecodeSrgb(color) : color);

    /// <summary>Of the last frame.</summary>
    public IEnumerable<string> PassNames => Pipeline.Graph.Log.Select(pass => pass.Name);

    public static Platform On(GraphicsDeviceType api) => new() { Api = api };

    /// <summary>
    /// Runs a test and then quits the game, which must have logged nothing and must leave nothing behind.
    /// </summary>
    public static void Play(Platform platform, Action<World> test)
    {
        HashSet<Object> before = [.. Object.Alive];
        var world = new World(platform);
        try
        {
            test(world);
        }
        finally
        {
            world.Quit();
        }
        Check.Equal(string.Join('\n', platform.Log), "", "the console");
        var leaked = Object.Alive.Except(before).Where(each => each is RenderTexture or Material);
        Check.Equal(string.Join(", ", leaked.Select(each => $"{each.GetType().Name} {each.name}")), "", "what leaked");
    }

    /// <summary>For tests that look at no picture: nothing reaches the GPU.</summary>
    public static void Rehearse(Platform platform, Action<World> test) => Play(platform, world =>
    {
        Drawing.IsDry = true;
        test(world);
    });

    public void Resize(int width, int height)
    {
        bool isSrgb = Platform.ColorSpace == ColorSpace.Linear && !Platform.BackBufferLacksSrgb;
        Object.Destroy(Platform.BackBuffer);
        Platform.BackBuffer =
            new(new(width, height, isSrgb ? GraphicsFormat.R8G8B8A8_SRGB : GraphicsFormat.R8G8B8A8_UNorm, 0))
            {
                name = "Back buffer",
            };
    }

    public Camera AddCamera()
    {
        var holder = new GameObject($"Camera {_cameras.Count}");
        _cameras.Add(holder.AddComponent<Camera>());
        holder.AddComponent<UniversalAdditionalCameraData>();
        return _cameras[^1];
    }

    public Camera AddOverlay()
    {
        Camera overlay = AddCamera();
        overlay.GetComponent<UniversalAdditionalCameraData>().renderType = CameraRenderType.Overlay;
        CameraData.cameraStack.Add(overlay);
        return overlay;
    }

    /// <summary>Replaces the renderer, and with it any features.</summary>
    public void UseRenderer2D()
    {
        var data = ScriptableObject.CreateInstance<Renderer2DData>();
        (Asset.RendererData, Asset.Renderers) = ([data], [new Renderer2D { Features = data.rendererFeatures }]);
    }

    public T AddFeature<T>() where T : ScriptableRendererFeature
    {
        var feature = ScriptableObject.CreateInstance<T>();
        Asset.rendererDataList[0].rendererFeatures.Add(feature);
        return feature;
    }

    public void Run(int frames = 1)
    {
        for (int frame = 0; frame < frames; frame++)
        {
            Platform.FrameCount++;
            Platform.BackBuffer.Fill(Texture.Garbage);
            Pipeline.Log.Clear();
            Pipeline.Graph.Log.Clear();
            Drawing.Log.Clear();
            List<Camera> cameras = _cameras.FindAll(each => each && each.enabled);
            Scene.Advance(cameras);
            List<MonoBehaviour> scripts = [.. Object.Alive.OfType<MonoBehaviour>().Where(each => each.enabled)];
            scripts.ForEach(script => script.Send("Update"));
            scripts.ForEach(script => script.Send("LateUpdate"));
            Pipeline.Render(cameras);
        }
    }

    static Color DecodeSrgb(Color color)
    {
        static float Decode(float value) =>
            value <= 0.04045f ? value / 12.92f : MathF.Pow((value + 0.055f) / 1.055f, 2.4f);
        return new(Decode(color.r), Decode(color.g), Decode(color.b));
    }

    void Quit()
    {
        Object.Alive.OfType<GameObject>().ToList().ForEach(Object.Destroy);
        List<ScriptableRendererFeature> features = Asset.rendererDataList[0].rendererFeatures;
        RenderPipelineManager.RaiseDisposed();
        features.ForEach(feature => feature.Dispose());
        Pipeline.Dispose();
        RenderPipelineManager.currentPipeline = null;
        features.ForEach(Object.Destroy);
        Object.Destroy(Platform.BackBuffer);
        Drawing.IsDry = false;
    }
}
