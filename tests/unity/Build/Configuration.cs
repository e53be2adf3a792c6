using System;
using System.Collections.Generic;
using System.Linq;

namespace Build;

enum Target { Editor, Development, Release }

/// <summary>One way in which Unity 6000.<paramref name="Minor"/> compiles a project.</summary>
sealed record Configuration(int Minor, Target Target, bool Framework)
{
    /// <summary>
    /// The fewest that reach each shape of Unity's API and each branch of the package. The first runs every test; the
    /// others run those marked to run everywhere.
    /// </summary>
    public static readonly Configuration[] Usual =
    [
        new(3, Target.Editor, Framework: true),
        new(0, Target.Editor, Framework: false),
        new(4, Target.Release, Framework: false),
        new(5, Target.Development, Framework: true),
        new(6, Target.Release, Framework: true),
        new(7, Target.Editor, Framework: true),
    ];

    /// <summary>The framework begins with 6.3.</summary>
    public static readonly Configuration[] All =
    [
        .. from minor in Enumerable.Range(0, 8)
           from target in Enum.GetValues<Target>()
           from framework in new[] { false, true }
           where minor >= 3 || !framework
           select new Configuration(minor, target, framework),
    ];

    /// <summary>Such as 6.0-release or 6.3-editor-framework.</summary>
    public string Name => $"6.{Minor}-{Target.ToString().ToLowerInvariant()}{(Framework ? "-framework" : "")}";

    public static Configuration[] Named(string name) => name == "all" ? All :
        [Array.Find(All, each => each.Name == name)
            ?? throw new BuildFailure($"No configuration is named {name}. Try {Usual[0].Name}.")];

    public IEnumerable<string> Defines()
    {
        IEnumerable<string> defines =
        [
            $"UNITY_6000_{Minor}", "UNITY_6000", "NET_STANDARD_2_1", "UNITY_2022_3_OR_NEWER", "UNITY_2023_3_OR_NEWER",
            .. Enumerable.Range(0, Minor + 1).Select(minor => $"UNITY_6000_{minor}_OR_NEWER"),
        ];
        return defines.Concat(Framework ? ["ENABLE_UPSCALER_FRAMEWORK"] : []).Concat(Target switch
        {
            Target.Editor => ["UNITY_EDITOR", "UNITY_STANDALONE", "DEBUG", "ENABLE_PROFILER", "UNITY_ASSERTIONS"],
            Target.Development => ["DEVELOPMENT_BUILD", "UNITY_IOS", "DEBUG", "ENABLE_PROFILER", "UNITY_ASSERTIONS"],
            _ => ["UNITY_ANDROID"],
        });
    }

    /// <summary>The version of the editor or of an installed package, as `versionDefines` names them.</summary>
    public Version? VersionOf(string resource) => resource switch
    {
        "Unity" => new(6000, Minor, 0),
        "com.unity.render-pipelines.core" or "com.unity.render-pipelines.universal" => new(17, Minor, 0),
        _ when resource.StartsWith("com.unity.modules.", StringComparison.Ordinal) => new(1, 0, 0),
        _ => null,
    };
}
