using System.Linq;
using StandIn;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.Universal;

namespace Vernier.Tests;

static class PlacementTests
{
    [Test(TechniqueChoice.Fast, false, Placement.BeforePostProcessing)]
    [Test(TechniqueChoice.Fast, true, Placement.AfterPostProcessing)]
    [Test(TechniqueChoice.Spatial, false, Placement.AfterPostProcessing)]
    static void TemporalTechniquesRunBeforeDistortion(TechniqueChoice technique, bool blurs, Placement expected) =>
        World.Rehearse(new(), world =>
        {
            world.Use(technique);
            VolumeStack volumes = VolumeManager.instance.stack;
            volumes.GetComponent<DepthOfField>().IsOn = blurs;
            volumes.GetComponent<LensDistortion>().IsOn = true;
            world.Run();
            Check.Equal((world.Status().IsUpscaling, world.Status().Placement), (true, expected));
            volumes.GetComponent<LensDistortion>().IsOn = false;
            world.Run();
            Check.That(world.Status().IsFinalBlit, "the setting holds again");
        });

    [Test(RuntimePlatform.Android, GraphicsDeviceType.Vulkan, true, Everywhere = true)]
    [Test(RuntimePlatform.Android, GraphicsDeviceType.OpenGLES3, false, Everywhere = true)]
    [Test(RuntimePlatform.IPhonePlayer, GraphicsDeviceType.Metal, false, Everywhere = true)]
    [Test(RuntimePlatform.WindowsPlayer, GraphicsDeviceType.Vulkan, false, Everywhere = true)]
    static void TheScreenSharesAPassOnlyWhereThatIsKnownToWork(RuntimePlatform player, GraphicsDeviceType api,
        bool isKnown) => World.Rehearse(new() { Player = player, Api = api }, world =>
        {
            var settings = (UpscalerSettings)world.Use(TechniqueChoice.Fast);
            world.Run();
            bool shares = Platform.Minor >= 5 ? world.Platform.MixesBackBuffer : isKnown;
            Check.Equal((world.Status().IsFinalBlit, world.Status().Form.OffScreen), (true, !shares));
            settings.SeparateScreenPass = true;
            world.Run();
            Check.Equal((world.Status().IsFinalBlit, world.Status().Form.OffScreen), (true, true));
        });

    [Test]
    static void HdrColourIsMeteredOnRequest() => SetUp.EachRoute(World.Rehearse, (world, route) =>
    {
        TechniqueSettings settings = world.Use(TechniqueChoice.Fast, route);
        world.Run();
        Check.That(!world.Status().Form.MeteredExposure, "not by default");
        settings.MeterExposure = true;
        world.Run();
        Check.Equal(world.Status().Form.MeteredExposure, route != Route.FinalBlit);
    });

    // As a mirror or a water surface does it.
    [Test]
    static void ACameraMayRenderWithinAnothersCallback() => World.Rehearse(new(), world =>
    {
        world.Use(TechniqueChoice.Fast);
        world.Asset.renderScale = 0.75f;
        Camera mirror = world.AddCamera();
        (mirror.cameraType, mirror.enabled) = (CameraType.Reflection, false);
        float mirrorsScale = 0;
        void Note(ScriptableRenderContext _, Camera camera)
        {
            if (camera == world.Camera)
            {
                world.Pipeline.Render([mirror]);
            }
            else
            {
                mirrorsScale = world.Asset.renderScale;
            }
        }
        RenderPipelineManager.beginCameraRendering += Note;
        world.Run();
        RenderPipelineManager.beginCameraRendering -= Note;
        Check.Equal((mirrorsScale, world.Asset.renderScale), (0.75f, 0.75f));
        Check.Equal(world.DrawOf(world.Camera).Width, World.Width / 2);
        Check.Equal(world.PassNames.Count(name => name == "Vernier fast resolve"), 1);
    });
}
