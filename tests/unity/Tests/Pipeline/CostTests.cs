using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using StandIn;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.Universal;
using static Vernier.TechniqueChoice;
using Object = UnityEngine.Object;

namespace Vernier.Tests;

/// <summary>What a frame may not cost: garbage, shader compilation, memory and needless passes.</summary>
static class CostTests
{
    static void RequireNoAllocation(string what, Action<World> setUp) => World.Rehearse(new(), world =>
    {
        setUp(world);
        world.Run(3);
        Heap.ScriptBytes = 0;
        world.Run(10);
        world.Scene.CameraVelocity = default;
        world.Run(10);
        Check.That(Drawing.Log.Count > 0, $"{what} draws");
        Check.Equal(Heap.ScriptBytes, 0, $"the bytes that {what} allocated in 20 frames");
    });

    [Test(Everywhere = true)]
    static void AFrameAllocatesNothing()
    {
        foreach (Route route in SetUp.Routes)
        {
            foreach (TechniqueChoice technique in Enum.GetValues<TechniqueChoice>())
            {
                RequireNoAllocation($"{technique} by {route}", world => world.Use(technique, route));
            }
        }
        RequireNoAllocation("a stack with every option", world =>
        {
            TechniqueSettings settings = world.Use(Quality);
            (settings.Sharpness, settings.Precision, settings.ReactiveMask, settings.Motion) =
                (0.5f, Precision.Auto, true, MotionSource.Depth);
            (world.Asset.supportsCameraOpaqueTexture, world.Asset.opaqueDownsampling) = (true, Downsampling.None);
            world.AddOverlay().GetComponent<UniversalAdditionalCameraData>().clearDepth = false;
        });
    }

    [Test(Quality), Test(Fast), Test(Sgsr2), Test(Spatial), Test(Fsr1)]
    static void TheFirstFrameWarmsUpEveryPipeline(TechniqueChoice technique)
    {
        UpscaleMode[] modes = [UpscaleMode.Performance, UpscaleMode.NearNative, UpscaleMode.Native];
        foreach (GraphicsDeviceType api in new[] { GraphicsDeviceType.Vulkan, GraphicsDeviceType.OpenGLES3 })
        {
            SetUp.EachRoute(World.Rehearse, (world, route) =>
            {
                TechniqueSettings settings = world.Use(technique, route);
                (settings.Motion, settings.Sharpness) = (MotionSource.Depth, 0.3f);
                world.Run();
                HashSet<string> warm = [.. Drawing.Log.Select(draw => draw.Pipeline)];
                foreach (UpscaleMode mode in modes)
                {
                    foreach (float speed in new[] { 0.1f, 0, 0 })
                    {
                        (settings.Mode, world.Scene.CameraVelocity) = (mode, new(speed, 0, 0));
                        world.Run();
                        Check.Equal(string.Join('\n', Drawing.Log.Select(draw => draw.Pipeline).Except(warm)), "",
                            $"what {mode} compiled by {route}");
                    }
                }
            }, api);
        }
    }

    // Render Graph merges neighbours of one size into one render pass, unless the later samples what the earlier drew.
    [Test]
    static void WarmUpDrawsCannotBeMerged() => World.Rehearse(new(), world =>
    {
        world.Use(Fast);
        world.Run();
        var draws = world.Pipeline.Graph.Log.FindAll(pass => pass.Name == "Vernier warm-up");
        Check.That(draws.Count > 2, "several forms are warmed up");
        Check.That(draws.Zip(draws.Skip(1)).All(pair => pair.Second.Sampled.Intersect(pair.First.Colors).Any()),
            "each samples the one before");
    });

    // A build keeps each shader of a Resources folder, and all of its variants unless they are shader features.
    [Test]
    static void NoVariantCanBeStripped()
    {
        string[] files = Directory.GetFiles("integrations/unity", "*.shader", SearchOption.AllDirectories);
        Check.That(files.Length > 0 && files.All(file => file.Contains("/Runtime/Resources/")),
            "all shaders are resources");
        string[][] sets = [.. files.SelectMany(file => ShaderLab.Read(file).SubShaders).SelectMany(passes => passes)
            .SelectMany(pass => pass.KeywordSets)];
        Check.That(sets.All(set => set[0].StartsWith("multi_compile_local")),
            "all keywords are local, and compiled in full");
        Check.Equal(string.Join(' ', Vernier.Core.Shaders.KeywordNames.Except(sets.SelectMany(set => set))), "",
            "what C# sets and no shader has");
    }

    [Test(Everywhere = true)]
    static void ThePhonePresetIsTwoDrawsAndNoneOfUrps() => World.Rehearse(new(), world =>
    {
        world.Use(Fast);
        world.Run();
        VernierCameras.FeatureOf(world.Camera).Settings = UpscalerSettings.For(DevicePreset.LowEndPhone);
        world.Run(2);
        string[] needless = ["Copy depth", "Motion vectors", "Final blit", "Final post-processing"];
        Check.That(!world.PassNames.Intersect(needless).Any(), string.Join(", ", world.PassNames));
        Check.Equal(Drawing.Log.Count, 2);
        Check.That(Drawing.Log[1].Targets is [var screen, _] && screen == world.Platform.BackBuffer,
            "screen and history in one pass");
        var own = world.Pipeline.Graph.Log.Where(pass => pass.Name.StartsWith("Vernier fast"));
        Check.Equal(own.DistinctBy(pass => pass.Sampler).Count(), 2, "the number of profiling samplers");
    });

    static int OwnTextures =>
        Object.Alive.OfType<RenderTexture>().Count(each => each.name.StartsWith("Vernier") && !each.IsPooled);

    [Test(Everywhere = true)]
    static void TexturesGoWithTheirCamera() => SetUp.EachRoute(World.Rehearse, (world, route) =>
    {
        world.Use(Fast, route);
        world.Run();
        int perCamera = OwnTextures;
        Check.That(perCamera > 0);
        Camera second = world.AddCamera(), third = world.AddCamera();
        second.GetComponent<UniversalAdditionalCameraData>().renderPostProcessing = true;
        third.GetComponent<UniversalAdditionalCameraData>().renderPostProcessing = true;
        for (int width = 100; width < 110; width++)
        {
            world.Resize(width, 70);
            world.Run();
        }
        Check.Equal(OwnTextures, 3 * perCamera, $"the number of textures by {route}, after resizing");
        Object.Destroy(second.gameObject);
        third.enabled = false;
        world.Platform.FrameCount += 1000;
        world.Run(2);
        Check.Equal(OwnTextures, perCamera,
            $"the number of textures by {route}, with one camera destroyed and one long idle");
    });
}
