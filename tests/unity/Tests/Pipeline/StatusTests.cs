using System;
using System.Linq;
using StandIn;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using UnityEngine.Rendering.Universal;
using static Vernier.TechniqueChoice;

namespace Vernier.Tests;

/// <summary>Upscaling is never off in silence, and a frame that is not upscaled does not shake.</summary>
static class StatusTests
{
    sealed class CustomRenderer : ScriptableRenderer;

    // Breaks one precondition of a game that was being upscaled.
    static void Break(Route route, Obstacle obstacle, string remedy, Action<World> breakIt, bool warns = true) =>
        World.Rehearse(new(), world =>
        {
            world.Use(Fast, route);
            world.Run(2);
            Check.That(world.Status().IsUpscaling, world.Status().ToString());
            breakIt(world);
            for (int frame = 0; frame < 3; frame++)
            {
                world.Run();
                Check.Equal(world.Status().Obstacle, obstacle);
                Check.Equal(Drawing.Log.Count, 0, $"the number of draws with {obstacle}");
                Check.That(obstacle == Obstacle.Taa || world.DrawOf(world.Camera).Jitter() is { x: 0, y: 0 },
                    $"no jitter with {obstacle}");
            }
            Check.Contains(world.Status().ToString(), "Upscaling is off");
            Check.Contains(world.Status().ToString(), remedy);
            Check.Equal(world.Platform.Log.Count(line => line.Contains(remedy)), warns ? 1 : 0,
                $"the number of warnings of {obstacle}");
            world.Platform.Log.RemoveAll(line => line.Contains(remedy));
        });

    static void BreakWhatBothRoutesNeed(Route route)
    {
        Break(route, Obstacle.Msaa, "Turn MSAA off", world => world.Asset.msaaSampleCount = 4);
        Break(route, Obstacle.UnsupportedFormat, "texture format", world =>
            world.Platform.UndrawableFormats.Add(GraphicsFormat.R16G16B16A16_SFloat));
        Break(route, Obstacle.UnsupportedShader, "shader", world => world.Platform.ShaderLevel = 30);
        Break(route, Obstacle.Xr, "XR", world => world.Platform.Headset = true, warns: false);
    }

    [Test(Everywhere = true)]
    static void TheFeatureSaysWhyItIsOff()
    {
        BreakWhatBothRoutesNeed(Route.FinalBlit);
        Break(Route.FinalBlit, Obstacle.Taa, "Anti-aliasing", world =>
            world.CameraData.antialiasing = AntialiasingMode.TemporalAntiAliasing);
        Break(Route.FinalBlit, Obstacle.NotSetUp, "Add the Vernier feature", world =>
            VernierCameras.FeatureOf(world.Camera).SetActive(false), warns: false);
        Break(Route.FinalBlit, Obstacle.OtherRenderer, "Universal Renderer",
            world => world.Asset.Renderers = [new CustomRenderer { Features = [] }]);
#if !UNITY_6000_4_OR_NEWER
        Break(Route.FinalBlit, Obstacle.CompatibilityMode, "Compatibility Mode", world =>
            world.Platform.CompatibilityMode = true);
#endif
#if UNITY_6000_5_OR_NEWER
        Break(Route.FinalBlit, Obstacle.TileOnlyMode, "Tile-Only Mode", world =>
            ((UniversalRendererData)world.Asset.rendererDataList[0]).tileOnlyMode = true);
#endif
    }

#if ENABLE_UPSCALER_FRAMEWORK
    [Test(Everywhere = true)]
    static void AnIUpscalerSaysWhyItIsOff()
    {
        BreakWhatBothRoutesNeed(Route.Framework);
        Break(Route.Framework, Obstacle.PostProcessingOff, "Post Processing", world =>
            world.CameraData.renderPostProcessing = false);
        Break(Route.Framework, Obstacle.TemporalIn2D, "2D Renderer", world => world.UseRenderer2D());
        Break(Route.Framework, Obstacle.CameraStack, "renderer feature", world => world.AddOverlay());
    }

    [Test(Everywhere = true)]
    static void TheFeatureAndAnIUpscalerNeverBothRun() => World.Rehearse(new(), world =>
    {
        world.Use(Fast);
        world.Use(Quality, Route.Framework);
        world.Run(3);
        Check.Equal(Drawing.Log.Select(draw => draw.Shader).Distinct().Count(), 1, "the number of techniques");
        Check.That(world.Status().IsUpscaling, world.Status().ToString());
    });
#endif

    [Test(CameraType.SceneView), Test(CameraType.Preview), Test(CameraType.Reflection)]
    static void OtherCamerasAreLeftAlone(CameraType type) => World.Rehearse(new(), world =>
    {
        world.Use(Fast);
        world.Camera.cameraType = type;
        world.Run(2);
        Check.That(world.DrawOf(world.Camera) is { Width: World.Width } draw && draw.Jitter() is { x: 0, y: 0 },
            "drawn at full size, unjittered");
        Check.Equal(Drawing.Log.Count, 0);
    });

    [Test(Everywhere = true)]
    static void JitterLeavesTheCameraAndTheAssetAsTheyWere() => World.Rehearse(new(), world =>
    {
        world.Use(Fast);
        world.Asset.renderScale = 0.8f;
        Vector2[] jitters = [.. Enumerable.Range(0, 8).Select(_ =>
        {
            world.Run();
            return world.DrawOf(world.Camera).Jitter();
        })];
        Check.Equal(jitters.Distinct().Count(), jitters.Length, "the number of different jitters");
        Check.That(jitters.All(each => Math.Abs(each.x) <= 0.5f && Math.Abs(each.y) <= 0.5f), "within half a pixel");
        Check.Equal(world.Asset.renderScale, 0.8f);
        world.Camera.fieldOfView = 40;
        Check.That(world.Camera.projectionMatrix.Equals(Matrix4x4.Perspective(40, 1.5f, 0.3f, 1000)),
            "the matrix still follows the lens");
    });

    [Test]
    static void TexturesAreAsSharpAsAtDisplaySize() => SetUp.EachRoute(World.Rehearse, (world, route) =>
    {
        world.Use(Fast, route).MipBiasOffset = 0.25f;
        world.Run();
        float bias = Vernier.Core.Technique.Of(Vernier.Core.Upscaler.Fast).MipBias(2) + 0.25f;
        Check.Equal((world.DrawOf(world.Camera).MipBias[0], world.DrawOf(world.Camera).MipBias[1]),
            (bias, MathF.Pow(2, bias)));
    });

    [Test]
    static void AnExceptionInAnotherScriptLeavesTheAssetAsItWas() => World.Rehearse(new(), world =>
    {
        world.Use(Fast);
        void Throw(ScriptableRenderContext context, Camera camera) =>
            world.Asset.scriptableRenderer.EnqueuePass(
                new CallbackPass(RenderPassEvent.AfterRenderingOpaques, (_, _) => throw new FormatException()));
        world.Run();
        RenderPipelineManager.beginCameraRendering += Throw;
        Check.Throws<FormatException>(() => world.Run());
        RenderPipelineManager.beginCameraRendering -= Throw;
        Check.Equal(world.Asset.renderScale, 1f);
        world.Run();
        Check.That(world.Status() is { IsUpscaling: true, Form.Reset: true }, "the next frame starts afresh");
    });

    // URP then never says that the camera has ended.
    [Test]
    static void SoDoesOneInACallbackThatBeginsACamera() => World.Rehearse(new(), world =>
    {
        world.Use(Fast);
        world.Run();
        void Throw(ScriptableRenderContext context, Camera camera) => throw new FormatException();
        RenderPipelineManager.beginCameraRendering += Throw;
        Check.Throws<FormatException>(() => world.Run());
        RenderPipelineManager.beginCameraRendering -= Throw;
        Check.Equal(world.Asset.renderScale, 1f);
        world.Run();
        Check.That(world.Status().IsUpscaling && world.Asset.renderScale == 1, "the next frame is as any other");
    });

    [Test(AntialiasingMode.None, 4), Test(AntialiasingMode.FastApproximateAntialiasing, 1)]
    [Test(AntialiasingMode.SubpixelMorphologicalAntiAliasing, 1), Test(AntialiasingMode.TemporalAntiAliasing, 1)]
    static void SpatialRunsWithAnyAntiAliasingAndAsksForNothing(AntialiasingMode mode, int samples) =>
        World.Rehearse(new(), world =>
        {
            world.Use(Spatial);
            (world.CameraData.antialiasing, world.Asset.msaaSampleCount) = (mode, samples);
            world.Run(2);
            Check.That(world.Status().IsUpscaling && Drawing.Log.Count == 1, world.Status().ToString());
            if (mode != AntialiasingMode.TemporalAntiAliasing)
            {
                Check.That(!world.PassNames.Intersect(["Copy depth", "Motion vectors", "Copy colour"]).Any(),
                    string.Join(", ", world.PassNames));
                Check.That(world.DrawOf(world.Camera).Jitter() is { x: 0, y: 0 }, "no jitter");
            }
        });
}
