using System;
using StandIn;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.Universal;

namespace Vernier.Tests;

/// <summary>The ways into the package.</summary>
enum Route { FinalBlit, BeforePostProcessing, Framework }

/// <summary>What a user does in the inspector.</summary>
static class SetUp
{
#if ENABLE_UPSCALER_FRAMEWORK
    public static readonly Route[] Routes = [Route.FinalBlit, Route.BeforePostProcessing, Route.Framework];
#else
    public static readonly Route[] Routes = [Route.FinalBlit, Route.BeforePostProcessing];
#endif

    public static void EachRoute(Action<Platform, Action<World>> play, Action<World, Route> test,
        GraphicsDeviceType api = GraphicsDeviceType.Vulkan) =>
        Array.ForEach(Routes, route => play(World.On(api), world => test(world, route)));

    /// <summary>Turns on post-processing and Vernier, at half size and full precision.</summary>
    public static TechniqueSettings Use(this World world, TechniqueChoice technique, Route route = Route.FinalBlit)
    {
        world.CameraData.renderPostProcessing = true;
        TechniqueSettings settings =
            route == Route.Framework ? ChooseInAsset(world, technique) : AddFeature(world, technique, route);
        (settings.Mode, settings.Precision) = (UpscaleMode.Performance, Precision.Full);
        world.Asset.renderScale = route == Route.Framework ? 0.5f : 1; // 6.6 may not ask an upscaler for a size
        return settings;
    }

#pragma warning disable CS0618 // obsolete where assets name their upscaler
    public static void ChooseFsr(this UniversalRenderPipelineAsset asset, bool isChosen) =>
        asset.upscalingFilter = isChosen ? UpscalingFilterSelection.FSR : UpscalingFilterSelection.Auto;
#pragma warning restore CS0618

    public static UpscalerStatus Status(this World world) => VernierCameras.StatusOf(world.Camera);

    /// <summary>How far the scene was drawn from where the camera puts it, in render pixels with y up.</summary>
    public static Vector2 Jitter(this SceneDraw draw)
    {
        var ahead = new Vector3(0, 0, -1);
        Vector3 shift = draw.Projection.MultiplyPoint(ahead) - draw.Camera.projectionMatrix.MultiplyPoint(ahead);
        return new(shift.x * draw.Width / 2, shift.y * draw.Height / 2);
    }

    public static SceneDraw DrawOf(this World world, Camera camera) =>
        world.Pipeline.Log.Find(draw => draw.Camera == camera);

    static UpscalerSettings AddFeature(World world, TechniqueChoice technique, Route route)
    {
        var feature = world.AddFeature<VernierFeature>();
        feature.BuildRotatesDisplay = false;
        feature.Settings.Technique = technique;
        feature.Settings.Placement =
            route == Route.FinalBlit ? Placement.AfterPostProcessing : Placement.BeforePostProcessing;
        return feature.Settings;
    }

    static TechniqueSettings ChooseInAsset(World world, TechniqueChoice technique)
    {
#if ENABLE_UPSCALER_FRAMEWORK
        string name = technique switch
        {
            TechniqueChoice.Quality => QualityUpscaler.Id,
            TechniqueChoice.Fast => FastUpscaler.Id,
            TechniqueChoice.Spatial => SpatialUpscaler.Id,
            TechniqueChoice.Sgsr2 => Sgsr2Upscaler.Id,
            TechniqueChoice.Fsr1 => Fsr1Upscaler.Id,
            _ => BilinearUpscaler.Id,
        };
        return ((FrameworkOptions)world.Pipeline.Choose(name)).Settings;
#else
        throw new CheckFailure("This configuration has no upscaler framework.");
#endif
    }
}
