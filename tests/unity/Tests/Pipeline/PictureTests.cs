using System;
using StandIn;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;
using UnityEngine.Rendering.Universal;
using static UnityEngine.Rendering.GraphicsDeviceType;
using static Vernier.TechniqueChoice;

namespace Vernier.Tests;

/// <summary>The package's C# and HLSL give the picture of the native library.</summary>
static class PictureTests
{
    static void Compare(Platform platform, TechniqueChoice technique, Route route, string name,
        Action<World, TechniqueSettings> adjust = null) =>
        World.Play(platform, world =>
        {
            TechniqueSettings settings = world.Use(technique, route);
            world.Scene.CardVelocity = new(-0.05f, -0.08f, 0);
            adjust?.Invoke(world, settings);
            // The feature runs a spatial technique last, wherever it is asked to.
            bool isLast = technique is Spatial or Fsr1 or Bilinear && route != Route.Framework;
            using var comparison = new Comparison(world, technique, isLast ? Route.FinalBlit : route, settings).Run();
            Check.That(world.Status().IsUpscaling, world.Status().ToString());
            Check.Equal(world.DrawOf(world.Camera).Width,
                settings.Mode == UpscaleMode.Performance ? World.Width / 2 : (int)(World.Width / 1.1));
            comparison.Require($"{technique}-{route}-{platform.Api}{name}");
        });

    [Test(Quality), Test(Fast), Test(Sgsr2), Test(Spatial), Test(Fsr1), Test(Bilinear)]
    static void EachRouteBothWaysUp(TechniqueChoice technique)
    {
        foreach (Route route in SetUp.Routes)
        {
            Compare(World.On(Vulkan), technique, route, "");
            Compare(World.On(OpenGLES3), technique, route, "");
        }
    }

    // Release players are among the configurations: they have no profiling samplers, and none of the editor's code.
    [Test(Fast, Everywhere = true), Test(Bilinear, Everywhere = true)]
    static void EachRouteInEachUnity(TechniqueChoice technique) =>
        Array.ForEach(SetUp.Routes, route => Compare(World.On(Vulkan), technique, route, ""));

    [Test(Vulkan), Test(OpenGLES3)]
    static void MotionFromDepth(GraphicsDeviceType api) =>
        Compare(World.On(api), Fast, Route.FinalBlit, "-depth", (_, settings) => settings.Motion = MotionSource.Depth);

    [Test]
    static void WithoutGathers() =>
        Compare(new() { Api = OpenGLES3, ShaderLevel = 35 }, Fast, Route.FinalBlit, "-es30");

    [Test]
    static void Orthographic() => Compare(World.On(Vulkan), Fast, Route.FinalBlit, "-orthographic", (world, settings) =>
        (world.Camera.orthographic, settings.Motion) = (true, MotionSource.Depth));

    [Test]
    static void SharpenedInHalvesWithAMask() =>
        Compare(World.On(Vulkan), Fast, Route.FinalBlit, "-options", (world, settings) =>
        {
            (settings.Sharpness, settings.Precision, settings.ReactiveMask) = (0.5f, Precision.Half, true);
            (world.Asset.supportsCameraOpaqueTexture, world.Asset.opaqueDownsampling) = (true, Downsampling.None);
            world.Scene.HasGlow = true;
        });

    [Test]
    static void NearNativeInOnePass() =>
        Compare(World.On(Vulkan), Fast, Route.FinalBlit, "-near-native", (_, settings) =>
            settings.Mode = UpscaleMode.NearNative);

    [Test(Everywhere = true)]
    static void WithoutUrpsInternals()
    {
        UrpInternals.AreHidden = true;
        try
        {
            World.Play(World.On(Vulkan), world =>
            {
                using var comparison = new Comparison(world, Fast, Route.FinalBlit, world.Use(Fast)).Run();
                comparison.Require("Fast-public-api");
            });
        }
        finally
        {
            UrpInternals.AreHidden = false;
        }
    }

    [Test]
    static void JitterMakesAStillPictureConverge() => World.Play(World.On(Vulkan), world =>
    {
        world.Scene.CameraVelocity = default;
        var settings = (UpscalerSettings)world.Use(Bilinear);
        double Score(int frames)
        {
            world.Run(frames);
            return Pictures.Psnr(world.Screen, world.Scene.Truth(world.Camera).ToneMapped());
        }
        double floor = Score(1);
        settings.Technique = Fast;
        Check.That(Score(16) > floor + 2, "16 frames of fast beat bilinear by 2 dB");
    });

    [Test("jitter x"), Test("jitter y"), Test("motion y")]
    static void APlantedSignFlipFails(string flipped) => World.Play(World.On(Vulkan), world =>
    {
        TechniqueSettings settings = world.Use(Fast);
        world.AddFeature<Saboteur>().Flipped = flipped;
        using var comparison = new Comparison(world, Fast, Route.FinalBlit, settings).Run();
        Console.WriteLine($"      {comparison}");
        Check.That(comparison.Package < comparison.Library - 0.1, "the score falls by more than is allowed");
    });

    /// <summary>Makes URP differ by one sign from what the package takes it to be.</summary>
    sealed class Saboteur : ScriptableRendererFeature
    {
        public string Flipped;

        public override void Create() { }

        public override void AddRenderPasses(ScriptableRenderer renderer, ref RenderingData renderingData) =>
            renderer.EnqueuePass(Flipped == "motion y"
                ? new CallbackPass(RenderPassEvent.AfterRenderingTransparents, FlipMotion)
                : new CallbackPass(RenderPassEvent.BeforeRenderingOpaques, FlipJitter));

        void FlipJitter(RenderGraph graph, ContextContainer frame)
        {
            var data = frame.Get<UniversalCameraData>();
            Matrix4x4 projection = data.GetProjectionMatrix();
            int row = Flipped == "jitter x" ? 0 : 1;
            projection[row, 2] = -projection[row, 2];
            Globals.SetMatrices(graph, data.GetViewMatrix(), projection);
        }

        static void FlipMotion(RenderGraph graph, ContextContainer frame)
        {
            TextureHandle handle = frame.Get<UniversalResourceData>().motionVectorColor;
            using var builder = graph.AddRasterRenderPass("Flip motion", out object _);
            builder.SetRenderAttachment(handle, 0, AccessFlags.ReadWrite);
            builder.SetRenderFunc<object>((_, context) =>
            {
                RenderTexture motion = handle;
                context.cmd.Wrapped.Add(() => motion.Write(motion.Read().Map(texel => texel with { g = -texel.g })));
            });
        }
    }
}
