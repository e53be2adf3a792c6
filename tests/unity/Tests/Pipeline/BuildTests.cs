#if UNITY_EDITOR
using System;
using System.Linq;
using UnityEditor;
using UnityEditor.Build;

namespace Vernier.Tests;

static class BuildTests
{
    // As Unity does, it finds the steps by their interface.
    static void Build(bool rotatesDisplay)
    {
        PlayerSettings.vulkanEnablePreTransform = rotatesDisplay;
        foreach (Type step in System.Reflection.Assembly.Load("Vernier.Editor").GetTypes()
            .Where(typeof(IPreprocessBuildWithReport).IsAssignableFrom))
        {
            ((IPreprocessBuildWithReport)Activator.CreateInstance(step)).OnPreprocessBuild(new());
        }
    }

    [Test]
    static void ABuildTellsTheFeatureWhetherAndroidRotatesTheDisplay() => World.Rehearse(new(), world =>
    {
        var feature = world.AddFeature<VernierFeature>();
        (bool IsFinalBlit, int Saves) BuildAndPlay(bool rotatesDisplay)
        {
            Build(rotatesDisplay);
            world.Run();
            return (world.Status().IsFinalBlit, AssetDatabase.Saved.RemoveAll(each => each == feature));
        }
        Check.Equal(BuildAndPlay(rotatesDisplay: false), (true, 1));
        Check.Equal(BuildAndPlay(rotatesDisplay: false), (true, 0));
        Check.Equal(BuildAndPlay(rotatesDisplay: true), (false, 1));
    });
}
#endif
