using System;
using StandIn;
using UnityEngine.Rendering.Universal;
using static Vernier.TechniqueChoice;

namespace Vernier.Tests;

static class Renderer2DTests
{
    static void RequireRefusal(TechniqueChoice technique, Obstacle obstacle, string remedy, Action<World> setUp) =>
        World.Rehearse(new(), world =>
        {
            world.UseRenderer2D();
            world.Use(technique);
            setUp(world);
            world.Run();
            Check.Equal((world.Status().Obstacle, world.DrawOf(world.Camera).Width), (obstacle, World.Width));
            Check.Equal(world.Platform.Log.RemoveAll(line => line.Contains(remedy)), 1, $"warnings of {obstacle}");
        });

#if UNITY_6000_3_OR_NEWER
    [Test(Everywhere = true)]
    static void SpatialGivesTheLibrarysPicture() => World.Play(new(), world =>
    {
        world.UseRenderer2D();
        using var comparison = new Comparison(world, Spatial, Route.FinalBlit, world.Use(Spatial)).Run(1);
        comparison.Require("2d");
    });

    // Here the 2D Renderer would rather draw straight to the screen.
    [Test]
    static void AutoRunsAtNativeSizeWithoutHdrOrPostProcessing() => World.Rehearse(new(), world =>
    {
        world.UseRenderer2D();
        TechniqueSettings settings = world.Use(Auto);
        (settings.Mode, settings.Sharpness) = (UpscaleMode.Native, 0.5f);
        (world.Asset.supportsHDR, world.CameraData.renderPostProcessing) = (false, false);
        world.Run(2);
        Check.That(world.Status() is { IsUpscaling: true, Technique.Temporal: false, Note: null } &&
            Drawing.Log.Count == 1, world.Status().ToString());
    });

    [Test]
    static void WhatCannotRunSaysWhy()
    {
        RequireRefusal(Fast, Obstacle.TemporalIn2D, "Spatial technique", _ => { });
        RequireRefusal(Spatial, Obstacle.StackIn2D, "stack", world => world.AddOverlay());
        RequireRefusal(Spatial, Obstacle.PixelPerfectCamera, "Pixel Perfect", world =>
            world.Camera.gameObject.AddComponent<PixelPerfectCamera>());
    }
#else
    [Test(Everywhere = true)]
    static void ItNeedsALaterUnity() => RequireRefusal(Spatial, Obstacle.OtherRenderer, "Unity 6.3", _ => { });
#endif
}
