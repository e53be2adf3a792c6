using UnityEngine;
using UnityEngine.Experimental.Rendering;
using static Vernier.TechniqueChoice;

namespace Vernier.Tests;

/// <summary>Cameras with URP Dynamic Resolution on.</summary>
static class HardwareScalingTests
{
    [Test(Everywhere = true)]
    static void TheCameraIsUpscaledAndKeepsItsFlag() => SetUp.EachRoute(World.Rehearse, (world, route) =>
    {
        world.Use(Fast, route);
        world.Camera.allowDynamicResolution = true;
        world.Run(2);
        Check.That(world.Status() is { IsUpscaling: true, Note: null }, $"by {route}: {world.Status()}");
        Check.That(world.DrawOf(world.Camera) is { ScalesInHardware: false } draw && draw.Jitter().x != 0,
            $"jittered, in textures of a fixed size, by {route}");
        world.Platform.HardwareScale = 0.5f;
        world.Run();
        Check.That(world.Status().IsUpscaling && world.Camera.allowDynamicResolution, $"by {route}");
        Check.Contains(world.Status().ToString(), "Dynamic Resolution is ignored");
    });

    [Test(true), Test(false)]
    static void AStackScalesInHardwareOnlyWithoutVernier(bool upscales) => World.Rehearse(new(), world =>
    {
        world.Use(Fast);
        world.Asset.scriptableRenderer.Features[0].SetActive(upscales);
        Camera[] cameras = [world.Camera, world.AddOverlay()];
        cameras[0].allowDynamicResolution = cameras[1].allowDynamicResolution = true;
        world.Run();
        foreach (Camera camera in cameras)
        {
            Check.Equal((world.DrawOf(camera).ScalesInHardware, camera.allowDynamicResolution), (!upscales, true));
        }
    });

    [Test]
    static void AnOutputTextureThatHasShrunkIsRefused() => World.Rehearse(new(), world =>
    {
        world.Use(Fast);
        world.Camera.targetTexture = new(new(40, 40, GraphicsFormat.R8G8B8A8_SRGB, 0)) { useDynamicScale = true };
        world.Run();
        Check.That(world.Status().IsUpscaling, world.Status().ToString());
        world.Platform.HardwareScale = 0.5f;
        world.Run();
        Check.Equal(world.Platform.Log.RemoveAll(line => line.Contains("Dynamic Scaling")), 1);
        Object.Destroy(world.Camera.targetTexture);
    });
}
