using System;
using StandIn;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using UnityEngine.Rendering.Universal;
using static UnityEngine.Rendering.GraphicsDeviceType;
using static Vernier.TechniqueChoice;
using Object = UnityEngine.Object;

namespace Vernier.Tests;

/// <summary>The right picture with the cameras and settings that games have.</summary>
static class CameraTests
{
    // Where URP makes the last copy, the picture passes through a texture of 5 or 6 bits of mantissa.
    const double ThroughUrpsTextureDecibels = 40;

    static void RequireTheLibrarysPicture(World world, Reference reference, Func<Picture> shown, string name,
        int frames = 4)
    {
        for (int frame = 0; frame < frames; frame++)
        {
            world.Run();
            (Picture actual, Picture expected) = (shown(), reference.Next());
            Pictures.Save(name, actual, expected);
            double agreement = Pictures.Psnr(actual, expected);
            Check.That(agreement > ThroughUrpsTextureDecibels,
                $"{name} is {agreement:F1} dB from the library's: {world.Status()}");
        }
    }

    [Test(Vulkan), Test(OpenGLES3)]
    static void SplitScreenKeepsAHistoryForEachCamera(GraphicsDeviceType api) =>
        SetUp.EachRoute(World.Play, (world, route) =>
        {
            TechniqueSettings settings = world.Use(Fast, route);
            world.Resize(World.Width, 2 * World.Height);
            Camera upper = world.AddCamera();
            upper.GetComponent<UniversalAdditionalCameraData>().renderPostProcessing = true;
            (world.Camera.rect, upper.rect) = (new(0, 0, 1, 0.5f), new(0, 0.5f, 1, 0.5f));
            using Comparison first = new(world, Fast, route, settings), second = new(world, upper,
                new(world, upper, Fast, settings) { IsBeforePostProcessing = route != Route.FinalBlit });
            for (int frame = 0; frame < 4; frame++)
            {
                first.Run(1);
                second.Score();
            }
            first.Require($"lower-{route}-{api}");
            second.Require($"upper-{route}-{api}");
        }, api);

    [Test(Everywhere = true)]
    static void AResizeStartsAfresh() => SetUp.EachRoute(World.Play, (world, route) =>
    {
        TechniqueSettings settings = world.Use(Fast, route);
        world.Run(2);
        world.Resize(75, 91);
        using var comparison = new Comparison(world, Fast, route, settings).Run(2);
        comparison.Require($"resized-{route}");
    });

    [Test]
    static void ACutDropsTheHistoryAndAChangeOfScaleKeepsIt() => World.Play(new(), world =>
    {
        TechniqueSettings settings = world.Use(Fast);
        using var comparison = new Comparison(world, Fast, Route.FinalBlit, settings).Run(3);
        settings.Mode = UpscaleMode.Balanced;
        comparison.Run(2);
        Action[] cuts = [() => VernierCameras.ResetHistory(world.Camera), () => world.CameraData.resetHistory = true];
        foreach (Action cut in cuts)
        {
            cut();
            world.Run();
            comparison.Score(isCut: true);
            comparison.Run(1);
        }
        comparison.Require("cuts");
    });

    [Test(Vulkan), Test(OpenGLES3)]
    static void ATargetTextureIsTheRightWayUp(GraphicsDeviceType api) => World.Play(World.On(api), world =>
    {
        using var reference = new Reference(world, world.Camera, Fast, world.Use(Fast)) { KeepsRange = true };
        RenderTexture target = world.Camera.targetTexture =
            new(new(80, 48, GraphicsFormat.B10G11R11_UFloatPack32, GraphicsFormat.D24_UNorm_S8_UInt));
        RequireTheLibrarysPicture(world, reference, target.Read, $"target-{api}");
        Object.Destroy(target);
    });

    // In each of these URP has work of its own left after Vernier, or would have without it.
    [Test("FXAA", Everywhere = true), Test("FXAA before", Everywhere = true)]
    [Test("FSR in the asset", Everywhere = true), Test("a later feature", Everywhere = true)]
    [Test("depth of field"), Test("no sRGB back buffer"), Test("a rotated display")]
    static void UrpsLastPassesDoNotSpoilThePicture(string setting) =>
        World.Play(new() { BackBufferLacksSrgb = setting == "no sRGB back buffer" }, world =>
        {
            bool asksForBefore = setting is "FXAA before" or "a later feature" or "depth of field";
            TechniqueSettings settings = world.Use(Fast, asksForBefore ? Route.BeforePostProcessing : Route.FinalBlit);
            world.CameraData.antialiasing =
                setting.StartsWith("FXAA") ? AntialiasingMode.FastApproximateAntialiasing : 0;
            world.Asset.ChooseFsr(setting == "FSR in the asset");
            VolumeManager.instance.stack.GetComponent<DepthOfField>().IsOn = setting == "depth of field";
            world.AddFeature<LaterFeature>().SetActive(setting == "a later feature");
            ((VernierFeature)world.Asset.scriptableRenderer.Features[0]).BuildRotatesDisplay =
                setting == "a rotated display";
            world.Run(2);
            VernierCameras.ResetHistory(world.Camera);
            using var reference = new Reference(world, world.Camera, Fast, settings)
            {
                IsBeforePostProcessing = world.Status().Placement == Placement.BeforePostProcessing,
            };
            RequireTheLibrarysPicture(world, reference, () => world.Screen, setting, frames: 2);
        });

    sealed class LaterFeature : ScriptableRendererFeature
    {
        public override void Create() { }

        public override void AddRenderPasses(ScriptableRenderer renderer, ref RenderingData renderingData) =>
            renderer.EnqueuePass(new CallbackPass(RenderPassEvent.AfterRenderingPostProcessing, null));
    }

    [Test(ColorSpace.Linear), Test(ColorSpace.Gamma)]
    static void WithoutHdrOrPostProcessing(ColorSpace space) => World.Play(new() { ColorSpace = space }, world =>
    {
        using var reference = new Reference(world, world.Camera, Fast, world.Use(Fast))
        {
            SceneFormat = world.Platform.BackBuffer.graphicsFormat,
        };
        (world.Asset.supportsHDR, world.CameraData.renderPostProcessing) = (false, false);
        RequireTheLibrarysPicture(world, reference, () => world.Screen, $"ldr-{space}");
    });

    // Post-processing leaves nits, which must be weighted as the scene's own light would be.
    [Test]
    static void HdrOutputKeepsItsRange() => World.Play(new() { HdrDisplay = true }, world =>
    {
        using var reference = new Reference(world, world.Camera, Fast, world.Use(Fast))
        {
            IsBeforePostProcessing = true,
        };
        RequireTheLibrarysPicture(world, reference, () => world.Screen, "hdr-output");
    });

    [Test]
    static void ASeeThroughWindowKeepsItsAlpha() => World.Play(new() { PreservesAlpha = true }, world =>
    {
        using var reference = new Reference(world, world.Camera, Fast, world.Use(Fast))
        {
            SceneFormat = GraphicsFormat.R16G16B16A16_SFloat,
            UpscalesAlpha = true,
        };
        world.Asset.allowPostProcessAlphaOutput = true;
        static Picture Alpha(Picture picture) => picture.Map(color => Color.white * color.a);
        for (int frame = 0; frame < 3; frame++)
        {
            world.Run();
            Check.That(Pictures.Psnr(Alpha(world.Screen), Alpha(reference.Next())) > 50, "the library's alpha");
        }
        Check.That(Array.Exists(world.Screen.Texels, color => color.a < 0.3f), "some of it is see-through");
    });

    [Test]
    static void EachChangeOfTechniqueShowsTheScene() => World.Play(new(), world =>
    {
        var settings = (UpscalerSettings)world.Use(Fast);
        foreach (TechniqueChoice technique in new[] { Fast, Spatial, Quality, Fast, Auto })
        {
            settings.Technique = technique;
            world.Run();
            Check.That(Pictures.Psnr(world.Screen, world.Scene.Truth(world.Camera).ToneMapped()) > 19,
                $"the first frame of {technique}");
        }
    });

    [Test(Everywhere = true)]
    static void AnyWindowSizeIsUpscaled() => SetUp.EachRoute(World.Rehearse, (world, route) =>
    {
        TechniqueSettings settings = world.Use(Fast, route);
        foreach ((int width, int height) in new[] { (1, 1), (2, 7), (1283, 719), (3840, 1) })
        {
            foreach (UpscaleMode mode in Enum.GetValues<UpscaleMode>())
            {
                settings.Mode = mode;
                world.Resize(width, height);
                world.Run(2);
                Check.That(world.Status().IsUpscaling, $"{mode} at {width}x{height} by {route}: {world.Status()}");
            }
        }
    });

    [Test]
    static void ACameraWithoutUrpsComponent() => World.Rehearse(new(), world =>
    {
        world.Use(Fast);
        Object.Destroy(world.CameraData);
        world.Run(2);
        Check.That(world.Status().IsUpscaling, world.Status().ToString());
    });

    [Test(true), Test(false)]
    static void AMirrorMayRenderWithinTheCamerasCallback(bool listensFirst) => World.Rehearse(new(), world =>
    {
        Camera mirror = world.AddCamera();
        mirror.enabled = false;
        mirror.targetTexture = new(new(40, 40, GraphicsFormat.R8G8B8A8_SRGB, GraphicsFormat.D24_UNorm_S8_UInt));
        void Reflect(ScriptableRenderContext context, Camera camera)
        {
            if (camera != mirror)
            {
                world.Pipeline.Render([mirror]);
            }
        }
        world.Use(Fast);
        RenderPipelineManager.beginCameraRendering += Reflect;
        if (listensFirst)
        {
            VernierCameras.Watch();
        }
        world.Run(2);
        RenderPipelineManager.beginCameraRendering -= Reflect;
        Check.Equal((world.DrawOf(world.Camera).Width, world.DrawOf(mirror).Width, world.Asset.renderScale),
            (World.Width / 2, 20, 1f));
        Check.That(world.Status() is { IsUpscaling: true, Form.Reset: false }, world.Status().ToString());
        Object.Destroy(mirror.targetTexture);
    });

    [Test]
    static void PostExposureReachesTheUpscaler() => World.Play(new(), world =>
    {
        TechniqueSettings settings = world.Use(Fast, Route.BeforePostProcessing);
        VolumeManager.instance.stack.GetComponent<ColorAdjustments>().postExposure.value = 4;
        using var comparison = new Comparison(world, world.Camera,
            new(world, world.Camera, Fast, settings) { IsBeforePostProcessing = true, Exposure = 16 });
        comparison.Run(4).Require("exposed");
    });

    [Test(Everywhere = true)]
    static void OverlayUiIsExact() => SetUp.EachRoute(World.Play, (world, route) =>
    {
        world.Use(Fast, route);
        world.Scene.HasUi = true;
        world.Run(2);
        Check.That(Pictures.Psnr(world.Screen.Cut(0, 0, 8, 8),
            Picture.Of(8, 8, (x, y) => world.Scene.OverlayUi(x, y, default))) > 60, $"by {route}");
    });
}
