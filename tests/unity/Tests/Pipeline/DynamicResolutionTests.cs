using System.Collections.Generic;
using System.Linq;
using StandIn;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.Universal;

namespace Vernier.Tests;

static class DynamicResolutionTests
{
    const float UsersScale = 0.9f, BudgetMilliseconds = 1000f / 60;
    const int TimingDelayFrames = 4;

    static VernierDynamicResolution Start(World world, Route route)
    {
        world.Resize(1280, 720);
        world.Use(TechniqueChoice.Fast, route);
        (world.Asset.renderScale, Application.targetFrameRate) = (UsersScale, 60);
        return new GameObject("Resolution").AddComponent<VernierDynamicResolution>();
    }

    // Plays on a GPU whose time goes with the number of pixels. Gives each frame's width and time.
    static List<(int Width, double Milliseconds)> Load(World world, double nativeMilliseconds, int frames)
    {
        List<(int Width, double Milliseconds)> drawn = [];
        for (int frame = 0; frame < frames; frame++)
        {
            world.Run();
            SceneDraw draw = world.DrawOf(world.Camera);
            drawn.Add((draw.Width, nativeMilliseconds * draw.Width * draw.Height / (Screen.width * Screen.height)));
            world.Platform.Timing = new()
            {
                gpuFrameTime = drawn[Mathf.Max(0, frame + 1 - TimingDelayFrames)].Milliseconds,
                cpuMainThreadFrameTime = 5,
                frameStartTimestamp = (ulong)Time.frameCount,
            };
        }
        return drawn;
    }

    [Test(Everywhere = true)]
    static void ItMeetsALoadInStepsAndGivesTheAssetBack() => SetUp.EachRoute(World.Rehearse, (world, route) =>
    {
        VernierDynamicResolution component = Start(world, route);
        var heavy = Load(world, 30, 60);
        Check.That(heavy[30..].All(each => each.Milliseconds < BudgetMilliseconds), $"under budget by {route}");
        Check.That(heavy[^1].Milliseconds > BudgetMilliseconds / 2, $"no smaller than need be by {route}");
        Check.That(heavy.DistinctBy(each => each.Width).Count() <= component.Steps, "few sizes");
        component.enabled = false;
        Check.Equal(world.Asset.renderScale, UsersScale);
    });

    [Test(Everywhere = true)]
    static void AStepKeepsTheHistory() => SetUp.EachRoute(World.Rehearse, (world, route) =>
    {
        Start(world, route);
        int width = Load(world, 10, 5)[^1].Width;
        for (int frame = 0; frame < 20; frame++)
        {
            Load(world, 40, 1);
            Check.That(!world.Status().Form.Reset, $"no reset by {route}");
        }
        Check.That(world.DrawOf(world.Camera).Width < width, "the size fell");
    });

    // The last figure is what Unity's manual says that the player then draws. The component asks for 120.
    [Test(RuntimePlatform.WindowsPlayer, 60000, 1, -1, 60), Test(RuntimePlatform.WindowsPlayer, 60000, 2, 60, 30)]
    [Test(RuntimePlatform.WindowsPlayer, 60000, 1, 30, 60), Test(RuntimePlatform.WindowsPlayer, 60000, 0, -1, 120)]
    [Test(RuntimePlatform.WebGLPlayer, 60000, 0, -1, 60), Test(RuntimePlatform.Android, 0, 0, -1, 30)]
    [Test(RuntimePlatform.Android, 60100, 2, 60, 60), Test(RuntimePlatform.Android, 59940, 0, 120, 60)]
    [Test(RuntimePlatform.Android, 90000, 0, 60, 45)]
    static void WithoutGpuTimesItAimsForWhatTheDisplayAllows(RuntimePlatform player, int millihertz, int vSyncCount,
        int target, int drawn) => World.Rehearse(new() { Player = player, VSyncCount = vSyncCount }, world =>
        {
            world.Platform.RefreshMillihertz = (uint)millihertz;
            Start(world, Route.FinalBlit).FramesPerSecond = 120;
            (Application.targetFrameRate, world.Platform.FrameSeconds) = (target, 1f / drawn);
            world.Run(50);
            Check.Equal(world.Asset.renderScale, 1f);
            world.Platform.FrameSeconds *= 2;
            world.Run(10);
            Check.That(world.Asset.renderScale < 1, "late frames lower the scale");
        });

    [Test]
    static void ItAllocatesNothingAtASteadySize() => World.Rehearse(new(), world =>
    {
        Start(world, Route.FinalBlit);
        Load(world, 10, 10);
        Heap.ScriptBytes = 0;
        Load(world, 10, 40);
        Check.Equal(Heap.ScriptBytes, 0);
    });

    [Test]
    static void EachAssetGetsItsScaleBackOnAChangeOfQualityLevelAndOnDestruction() => World.Rehearse(new(), world =>
    {
        VernierDynamicResolution component = Start(world, Route.FinalBlit);
        Load(world, 40, 20);
        var other = ScriptableObject.CreateInstance<UniversalRenderPipelineAsset>();
        (other.RendererData, other.Renderers, other.renderScale) =
            (world.Asset.RendererData, world.Asset.Renderers, 0.95f);
        GraphicsSettings.currentRenderPipeline = other;
        Load(world, 40, 5);
        Check.That(world.Asset.renderScale == UsersScale && other.renderScale < 0.8f,
            "the new asset is driven, and the old one restored");
        Object.Destroy(component.gameObject);
        Check.Equal(other.renderScale, 0.95f);
    });
}
