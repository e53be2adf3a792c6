using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Security.Cryptography;
using System.Text;

namespace Build;

/// <summary>Compiles a configuration's assemblies with the SDK's csc, which stays warm inside this process.</summary>
sealed class Compiler(string sdk, string libraries, List<AssemblyDefinition> assemblies)
{
    public const string Tests = "Vernier.Tests";

    // The rest of .NET would only slow each compilation down.
    static readonly string[] Libraries =
    [
        "Collections", "Console", "Diagnostics.Process", "ComponentModel.Primitives", "Linq", "Memory",
        "Numerics.Vectors", "Runtime", "Runtime.InteropServices", "Text.Encoding.Extensions", "Text.Json",
        "Text.RegularExpressions", "Threading", "Threading.Thread", "Security.Cryptography",
    ];

    readonly MethodInfo _csc = Assembly.LoadFrom($"{sdk}/Roslyn/bincore/csc.dll").EntryPoint!;

    public static string Output(Configuration configuration, string name) => $"build/unity/{configuration.Name}/{name}.dll";

    public void Compile(Configuration configuration, bool analyse)
    {
        var digests = new Dictionary<AssemblyDefinition, string>();
        string Visit(AssemblyDefinition assembly)
        {
            if (!digests.TryGetValue(assembly, out string? digest))
            {
                AssemblyDefinition[] references = [.. References(assembly).Where(each => each.IsBuiltIn(configuration))];
                string[] arguments = [.. Arguments(configuration, assembly, references), .. analyse ? Analysers(assembly) : []];
                digest = Digest([.. arguments, .. references.Select(Visit), .. assembly.Sources.Select(File.ReadAllText)]);
                CompileIfChanged(Output(configuration, assembly.Name), arguments, digest);
                digests.Add(assembly, digest);
            }
            return digest;
        }
        Directory.CreateDirectory($"build/unity/{configuration.Name}");
        foreach (var assembly in assemblies.Where(each => each.IsBuiltIn(configuration)))
        {
            Visit(assembly);
        }
    }

    // As in Unity, an assembly sees the engine and those that it names, but not what they name in turn.
    IEnumerable<AssemblyDefinition> References(AssemblyDefinition assembly) => assembly.Name == Tests
        ? assemblies.Where(each => each != assembly)
        : assembly.References.Concat(assembly.NoEngineReferences ? [] : ["UnityEngine", "UnityEditor"])
            .Select(name => AssemblyDefinition.Find(assemblies, name));

    string[] Arguments(Configuration configuration, AssemblyDefinition assembly, AssemblyDefinition[] references) =>
    [
        "-nologo", "-noconfig", "-warnaserror", "-warn:9", "-debug:embedded", "-optimize", "-parallel-",
        "-nowarn:0169,0649", // as Unity does, since it fills serialised fields
        $"-out:{Output(configuration, assembly.Name)}",
        $"-target:{(assembly.Name == Tests ? "exe" : "library")}",
        $"-langversion:{(assembly.IsInPackage ? "9" : "latest")}",
        $"-unsafe{(assembly.AllowUnsafeCode ? '+' : '-')}",
        $"-define:{string.Join(';', assembly.Defines(configuration))}",
        .. Libraries.Select(name => $"-r:{libraries}/System.{name}.dll"),
        .. references.Select(each => $"-r:{Output(configuration, each.Name)}"),
        .. assembly.Sources,
    ];

    string[] Analysers(AssemblyDefinition assembly)
    {
        string folder = $"{sdk}/Sdks/Microsoft.NET.Sdk/analyzers";
        return !assembly.IsInPackage ? [] :
        [
            $"-analyzer:{folder}/Microsoft.CodeAnalysis.NetAnalyzers.dll",
            $"-analyzer:{folder}/Microsoft.CodeAnalysis.CSharp.NetAnalyzers.dll",
            $"-analyzerconfig:{folder}/build/config/analysislevel_10_recommended.globalconfig",
            $"-analyzerconfig:{Path.GetFullPath(".editorconfig")}",
        ];
    }

    void CompileIfChanged(string output, string[] arguments, string digest)
    {
        string stamp = Path.ChangeExtension(output, "digest");
        if (File.Exists(stamp) && File.ReadAllText(stamp) == digest)
        {
            return;
        }
        File.Delete(stamp);
        if (_csc.Invoke(null, [arguments]) is not 0)
        {
            throw new BuildFailure($"{output} does not compile.");
        }
        File.WriteAllText(stamp, digest);
    }

    static string Digest(string[] texts) =>
        Convert.ToHexString(SHA256.HashData(Encoding.UTF8.GetBytes(string.Join('\0', texts))));
}
