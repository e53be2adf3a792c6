using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;

namespace Build;

sealed class BuildFailure(string message) : Exception(message)
{
    public static void IfAny(string what, IEnumerable<string> findings)
    {
        if (string.Join(", ", findings.Distinct()) is { Length: > 0 } list)
        {
            throw new BuildFailure($"{what}: {list}");
        }
    }
}

/// <summary>
/// The work of scripts/unity, which passes the SDK's folder, that of its libraries, and its own arguments.
/// </summary>
static class Program
{
    static int Main(string[] arguments)
    {
        try
        {
            Assembly.LoadFrom($"{arguments[0]}/Roslyn/bincore/Microsoft.CodeAnalysis.dll");
            Assembly.LoadFrom($"{arguments[0]}/Roslyn/bincore/Microsoft.CodeAnalysis.CSharp.dll");
            Run(arguments[0], arguments[1], arguments[2], new Queue<string>(arguments[3..]));
            return 0;
        }
        catch (BuildFailure failure)
        {
            Console.Error.WriteLine(failure.Message);
            return 1;
        }
    }

    static void Run(string sdk, string libraries, string command, Queue<string> rest)
    {
        List<Configuration> chosen = [];
        while (rest.Count > 1 && rest.Peek() == "--on")
        {
            rest.Dequeue();
            chosen.AddRange(Configuration.Named(rest.Dequeue()));
        }
        Configuration[] configurations =
            chosen.Count > 0 ? [.. chosen] : rest.Count > 0 ? [Configuration.Usual[0]] : Configuration.Usual;

        List<AssemblyDefinition> assemblies = AssemblyDefinition.FindAll();
        List<AssemblyDefinition> package = assemblies.FindAll(each => each.IsInPackage);
        var compiler = new Compiler(sdk, libraries, assemblies);
        Array.ForEach(configurations, compiler.Compile);
        if (command == "test")
        {
            BuildFailure.IfAny("Tests failed on",
                from each in configurations where !Passes(each, rest, everyTest: chosen.Count == 1) select each.Name);
        }
        if (command == "lint")
        {
            var portability = new Portability(sdk, libraries);
            BuildFailure.IfAny("No configuration compiles", package.SelectMany(Branches.NeverCompiled));
            BuildFailure.IfAny("Not known to be in .NET Standard 2.1",
                from configuration in configurations
                from assembly in package.Where(each => each.IsBuiltIn(configuration))
                from finding in portability.Findings(Compiler.Output(configuration, assembly.Name))
                select finding);
            // The oldest and the newest editor, between which little of the code differs from both.
            Configuration[] editors =
                [.. configurations.Where(each => each.Target == Target.Editor).OrderBy(each => each.Minor)];
            foreach (var editor in editors.Take(1).Union(editors.TakeLast(1)))
            {
                package.ForEach(assembly => compiler.Analyse(editor, assembly));
            }
        }
    }

    static bool Passes(Configuration configuration, IEnumerable<string> names, bool everyTest)
    {
        Console.WriteLine($"== {configuration.Name}");
        string program = Compiler.Output(configuration, Compiler.Tests);
        File.Copy("tests/unity/Build/runtimeconfig.json", Path.ChangeExtension(program, "runtimeconfig.json"), true);
        string scope = everyTest || configuration == Configuration.Usual[0] ? "all" : "everywhere";
        using var process = Process.Start(Environment.ProcessPath!, [program, scope, .. names]);
        process.WaitForExit();
        return process.ExitCode == 0;
    }
}
