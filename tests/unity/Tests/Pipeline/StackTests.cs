using System;
using System.Linq;
using StandIn;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.Universal;
using static UnityEngine.Rendering.GraphicsDeviceType;
using static Vernier.TechniqueChoice;

namespace Vernier.Tests;

/// <summary>A base camera at half size is upscaled, and its overlays draw unjittered at display size.</summary>
static class StackTests
{
    static Hit?[] HitsOf(World world, Camera overlay) =>
        [.. Ray.ThroughPixels(overlay.worldToCameraMatrix, overlay.projectionMatrix, World.Width, World.Height)
            .Select(world.Scene.Held)];

    [Test(Vulkan, 1, Everywhere = true), Test(OpenGLES3, 1), Test(Vulkan, 2)]
    static void TheOverlayIsSharpOverTheUpscaledBase(GraphicsDeviceType api, int overlays) =>
        World.Play(World.On(api), world =>
        {
            using var reference = new Reference(world, world.Camera, Fast, world.Use(Fast)) { KeepsRange = true };
            Camera overlay = Enumerable.Range(0, overlays).Select(_ => world.AddOverlay()).ToList()[^1];
            for (int frame = 0; frame < 3; frame++)
            {
                world.Run();
                Check.Equal(world.DrawOf(world.Camera).Width, World.Width / 2);
                Check.That(world.DrawOf(overlay) is { Width: World.Width } draw && draw.Jitter() is { x: 0, y: 0 },
                    "at display size, unjittered");
                (Picture below, Hit?[] hits) = (reference.Next(), HitsOf(world, overlay));
                var expected =
                    Picture.Of(World.Width, World.Height, (x, y) => hits[y * World.Width + x]?.Color ?? below[x, y]);
                Pictures.Save($"stack-{api}", world.Screen, expected);
                Check.That(Pictures.Psnr(world.Screen, expected) > 40,
                    $"{Pictures.Psnr(world.Screen, expected):F1} dB from what is expected");
            }
            Check.Equal(world.Asset.renderScale, 1f);
        });

    [Test(Vulkan, Everywhere = true), Test(OpenGLES3)]
    static void AnOverlayThatKeepsDepthHidesBehindTheCard(GraphicsDeviceType api) => World.Play(World.On(api), world =>
    {
        world.Use(Fast);
        Camera overlay = world.AddOverlay();
        overlay.GetComponent<UniversalAdditionalCameraData>().clearDepth = false;
        (world.Scene.OverlayZ, world.Scene.CameraVelocity) = (8, default);
        world.Run(2);
        Pictures.Save($"stack-depth-{api}", world.Screen);

        Ray[] rays = Ray.ThroughPixels(world.Camera.worldToCameraMatrix, world.Camera.projectionMatrix, World.Width,
            World.Height);
        var covered = (from each in HitsOf(world, overlay).Zip(rays, world.Screen.Texels)
                       where each.First != null
                       let error = each.Third + each.First.Value.Color * -1
                       select (IsInFront: world.Scene.Scenery(each.Second).Position.z > world.Scene.OverlayZ,
                           IsShown: MathF.Abs(error.r) + MathF.Abs(error.g) < 0.04f)).ToList();
        Check.That(covered.Count(each => !each.IsInFront) > 80, "the card covers part of the overlay");
        Check.That(covered.Count(each => each.IsInFront != each.IsShown) < 20, "only the card's edge may differ");
    });

    [Test]
    static void AnOverlayMayComeAndGo() => World.Play(new(), world =>
    {
        world.Use(Fast);
        Camera overlay = world.AddOverlay();
        for (int frame = 0; frame < 4; frame++)
        {
            overlay.enabled = frame % 2 == 0;
            world.Run();
            Picture Top(Picture picture) => picture.Cut(0, World.Height * 3 / 4, World.Width, World.Height / 4);
            Check.That(Pictures.Psnr(Top(world.Screen), Top(world.Scene.Truth(world.Camera).ToneMapped())) > 18,
                $"frame {frame} shows the scene");
        }
    });

    [Test(Everywhere = true)]
    static void SpatialWithMsaaAndPostProcessingOnTheOverlay() => World.Rehearse(new(), world =>
    {
        world.Use(Spatial);
        (world.Asset.msaaSampleCount, world.CameraData.renderPostProcessing) = (4, false);
        Camera overlay = world.AddOverlay();
        var data = overlay.GetComponent<UniversalAdditionalCameraData>();
        (data.renderPostProcessing, data.clearDepth) = (true, false);
        world.Run(2);
        Check.That(world.Status().IsUpscaling && world.DrawOf(overlay).Width == World.Width, world.Status().ToString());
    });
}
