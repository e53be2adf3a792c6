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

    public static string Output(Configuration configuration, string name) =>
        $"build/unity/{configuration.Name}/{name}.dll";

    public void Compile(Configuration configuration)
    {
        var digests = new Dictionary<AssemblyDefinition, string>();
        string Visit(AssemblyDefinition assembly)
        {
            if (!digests.TryGetValue(assembly, out string? digest))
            {
                string[] arguments =
                    [$"-out:{Output(configuration, assembly.Name)}", .. Arguments(configuration, assembly)];
                digest = Digest([.. arguments, .. References(configuration, assembly).Select(Visit),
                    .. assembly.Sources.Select(File.ReadAllText)]);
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

    /// <summary>Runs .NET's analysers, at the recommended level and as .editorconfig amends that.</summary>
    public void Analyse(Configuration configuration, AssemblyDefinition assembly)
    {
        string folder = $"{sdk}/Sdks/Microsoft.NET.Sdk/analyzers";
        Run($"build/unity/{assembly.Name}.dll",
        [
            $"-out:build/unity/{assembly.Name}.dll",
            $"-analyzer:{folder}/Microsoft.CodeAnalysis.NetAnalyzers.dll",
            $"-analyzer:{folder}/Microsoft.CodeAnalysis.CSharp.NetAnalyzers.dll",
            $"-analyzerconfig:{folder}/build/config/analysislevel_10_recommended.globalconfig",
            $"-analyzerconfig:{Path.GetFullPath(".editorconfig")}",
            .. Arguments(configuration, assembly),
        ]);
    }

    // As in Unity, an assembly sees the engine and those that it names, but not what they name in turn.
    IEnumerable<AssemblyDefinition> References(Configuration configuration, AssemblyDefinition assembly) =>
        from name in assembly.Name == Tests
            ? assemblies.Select(each => each.Name).Except([Tests])
            : assembly.References.Concat(assembly.NoEngineReferences ? [] : ["UnityEngine", "UnityEditor"])
        let reference = AssemblyDefinition.Find(assemblies, name)
        where reference.IsBuiltIn(configuration)
        select reference;

    string[] Arguments(Configuration configuration, AssemblyDefinition assembly) =>
    [
        "-nologo", "-noconfig", "-warnaserror", "-warn:9", "-debug:embedded", "-optimize", "-parallel-",
        "-nowarn:0169,0649", // as Unity does, since it fills serialised fields
        $"-target:{(assembly.Name == Tests ? "exe" : "library")}",
        $"-langversion:{(assembly.IsInPackage ? "9" : "latest")}",
        $"-unsafe{(assembly.AllowUnsafeCode ? '+' : '-')}",
        $"-define:{string.Join(';', assembly.Defines(configuration))}",
        .. Libraries.Select(name => $"-r:{libraries}/System.{name}.dll"),
        .. References(configuration, assembly).Select(each => $"-r:{Output(configuration, each.Name)}"),
        .. assembly.Sources,
    ];

    void CompileIfChanged(string output, string[] arguments, string digest)
    {
        string stamp = Path.ChangeExtension(output, "digest");
        if (File.Exists(stamp) && File.ReadAllText(stamp) == digest)
        {
            return;
        }
        File.Delete(stamp);
        Run(output, arguments);
        File.WriteAllText(stamp, digest);
    }

    void Run(string output, string[] arguments)
    {
        if (_csc.Invoke(null, [arguments]) is not 0)
        {
            throw new BuildFailure($"{output} does not compile.");
        }
    }

    static string Digest(string[] texts) =>
        Convert.ToHexString(SHA256.HashData(Encoding.UTF8.GetBytes(string.Join('\0', texts))));
}
