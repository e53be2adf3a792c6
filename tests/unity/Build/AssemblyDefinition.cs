using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json;

namespace Build;

/// <summary>An .asmdef file, with the sources that Unity's rules give it.</summary>
sealed class AssemblyDefinition
{
    public const string PackageFolder = "integrations/unity";
    static readonly string[] Roots = [PackageFolder, "tests/unity/Engine", "tests/unity/Tests"];

    public sealed record VersionDefine(string Name, string Expression, string Define);

    public string Name { get; init; } = "";
    public string[] References { get; init; } = [];
    public string[] IncludePlatforms { get; init; } = [];
    public string[] DefineConstraints { get; init; } = [];
    public VersionDefine[] VersionDefines { get; init; } = [];
    public bool AllowUnsafeCode { get; init; }
    public bool NoEngineReferences { get; init; }

    public List<string> Sources { get; } = [];
    public bool IsInPackage { get; private set; }

    public static List<AssemblyDefinition> FindAll()
    {
        var owners = new Dictionary<string, AssemblyDefinition>();
        foreach (string path in Files("*.asmdef"))
        {
            var assembly =
                JsonSerializer.Deserialize<AssemblyDefinition>(File.ReadAllText(path), JsonSerializerOptions.Web)!;
            assembly.IsInPackage = path.StartsWith(PackageFolder, StringComparison.Ordinal);
            owners.Add(Path.GetDirectoryName(path)!, assembly);
        }
        List<AssemblyDefinition> all = [.. owners.Values];
        foreach (string path in Files("*.asmref"))
        {
            using var json = JsonDocument.Parse(File.ReadAllText(path));
            owners.Add(Path.GetDirectoryName(path)!, Find(all, json.RootElement.GetProperty("reference").GetString()!));
        }
        foreach (string path in Files("*.cs"))
        {
            string? folder = path;
            while (folder != null && !owners.ContainsKey(folder))
            {
                folder = Path.GetDirectoryName(folder);
            }
            owners[folder ?? throw new BuildFailure($"{path} lies under no .asmdef.")].Sources.Add(path);
        }
        return all;
    }

    public static AssemblyDefinition Find(IEnumerable<AssemblyDefinition> all, string name) =>
        all.FirstOrDefault(assembly => assembly.Name == name)
        ?? throw new BuildFailure($"No assembly is named {name}. Refer to assemblies by name, not by GUID.");

    public string[] Defines(Configuration configuration) =>
    [
        .. configuration.Defines(),
        .. VersionDefines.Where(each => Holds(each.Expression, configuration.VersionOf(each.Name)))
            .Select(each => each.Define),
    ];

    public bool IsBuiltIn(Configuration configuration)
    {
        string[] defines = Defines(configuration);
        bool IsMet(string term) => term.StartsWith('!') != defines.Contains(term.TrimStart('!'));
        return Sources.Count > 0
            && (IncludePlatforms is not ["Editor"] || configuration.Target == Target.Editor)
            && DefineConstraints.All(each => each.Split("||", StringSplitOptions.TrimEntries).Any(IsMet));
    }

    static IEnumerable<string> Files(string pattern) => Roots.Where(Directory.Exists)
        .SelectMany(root => Directory.EnumerateFiles(root, pattern, SearchOption.AllDirectories)).Order();

    // An expression is empty, a least version, or an interval such as [17.0,17.3).
    static bool Holds(string expression, Version? version)
    {
        if (version == null || expression == "")
        {
            return version != null;
        }
        static Version Parse(string text) => Version.Parse(text.Count('.') == 1 ? text + ".0" : text);
        Version[] ends = [.. expression.Trim('[', ']', '(', ')').Split(',').Select(Parse)];
        return (expression[0] == '(' ? version > ends[0] : version >= ends[0])
            && expression[^1] switch { ')' => version < ends[^1], ']' => version <= ends[^1], _ => true };
    }
}
