using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;
using Vernier.Samples;

namespace Vernier.Tests;

static class HudTests
{
    const int FramesToNewText = 31, FramesOfBenchmark = 7 * 120;

    static void Press(ComparisonHud hud, string button)
    {
        GUILayout.Pressed = button;
        hud.Send("OnGUI");
    }

    static string TextOf(ComparisonHud hud, World world)
    {
        world.Run(FramesToNewText);
        hud.Send("OnGUI");
        return GUILayout.Labels[0];
    }

    static ComparisonHud AddHud(World world)
    {
        var hud = new GameObject("HUD").AddComponent<ComparisonHud>();
        world.Run(2); // the camera renders once before its feature is known
        return hud;
    }

    [Test(GraphicsDeviceType.Vulkan, "ms GPU")]
    [Test(GraphicsDeviceType.OpenGLES3, "ms CPU")]
    static void ItTimesTheChosenTechnique(GraphicsDeviceType api, string clock) => World.Rehearse(World.On(api), world =>
    {
        world.AddFeature<VernierFeature>();
        ComparisonHud hud = AddHud(world);
        Press(hud, "Sgsr2");
        Press(hud, "Performance");
        string[] lines = TextOf(hud, world).Split('\n');
        Check.Contains(lines[0], "48x32 to 96x64");
        Check.Contains(lines.First(line => line.StartsWith("Vernier sgsr2")), clock);
    });

    [Test]
    static void TheHudLeavesTheProjectAsItFoundIt() => World.Rehearse(World.On(GraphicsDeviceType.Vulkan), world =>
    {
        var feature = world.AddFeature<VernierFeature>();
        UpscalerSettings users = feature.Settings;
        world.Asset.renderScale = 0.9f;
        ComparisonHud hud = AddHud(world);
        foreach (string button in new[] { "Fsr1", "Dynamic size", "Vernier" })
        {
            Press(hud, button);
        }
        Check.Contains(TextOf(hud, world), "switched off");
        Check.That(world.Asset.renderScale != 0.9f, "dynamic resolution drives the asset");
        hud.enabled = false;
        Check.That(feature.Settings == users && feature.isActive, "the feature is back");
        Check.Equal((users.Technique, world.Asset.renderScale), (TechniqueChoice.Auto, 0.9f));
    });

    [Test]
    static void AScriptMayStartTheBenchmarkBeforeTheFirstFrame() => World.Rehearse(new(), world =>
    {
        world.AddFeature<VernierFeature>();
        var hud = new GameObject("HUD").AddComponent<ComparisonHud>();
        hud.StartBenchmark();
        Check.Contains(TextOf(hud, world), "Timing Bilinear");
    });

    [Test]
    static void OneTapTimesEveryTechnique() => World.Rehearse(World.On(GraphicsDeviceType.Vulkan), world =>
    {
        var feature = world.AddFeature<VernierFeature>();
        ComparisonHud hud = AddHud(world);
        Press(hud, "Benchmark");
        var ran = Enumerable.Range(0, FramesOfBenchmark).Select(_ =>
        {
            world.Run();
            return VernierCameras.StatusOf(world.Camera).Technique;
        }).ToHashSet();
        Check.Equal(ran.Count, 6, "techniques");
        Check.Equal(TextOf(hud, world).Split('\n').Count(line => line.Contains(": passes ")), 7, "results");
        Check.Equal(feature.Settings.Technique, TechniqueChoice.Auto);
    });
}
