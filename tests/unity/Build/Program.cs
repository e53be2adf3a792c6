using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;

namespace Build;

sealed class BuildFailure(string message) : Exception(message);

/// <summary>The work of scripts/unity, which passes the SDK's folder, that of its libraries, and its own arguments.</summary>
static class Program
{
    static int Main(string[] arguments)
    {
        try
        {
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
            chosen.Add(Configuration.Named(rest.Dequeue()));
        }
        Configuration[] configurations = chosen.Count > 0 ? [.. chosen]
            : command == "lint" || rest.Count > 0 ? [Configuration.All[0]]
            : Configuration.All;

        var compiler = new Compiler(sdk, libraries, AssemblyDefinition.FindAll());
        foreach (var configuration in configurations)
        {
            compiler.Compile(configuration, analyse: command == "lint");
        }
        if (command == "test")
        {
            string[] failed = [.. configurations.Where(each => !Passes(each, rest, everyTest: chosen.Count > 0))
                .Select(each => each.Name)];
            if (failed.Length > 0)
            {
                throw new BuildFailure($"Tests failed on {string.Join(", ", failed)}.");
            }
        }
    }

    static bool Passes(Configuration configuration, IEnumerable<string> names, bool everyTest)
    {
        Console.WriteLine($"== {configuration.Name}");
        string program = Compiler.Output(configuration, Compiler.Tests);
        File.Copy("tests/unity/Build/runtimeconfig.json", Path.ChangeExtension(program, "runtimeconfig.json"), true);
        string scope = everyTest || configuration == Configuration.All[0] ? "all" : "everywhere";
        using var process = Process.Start(Environment.ProcessPath!, [program, scope, .. names]);
        process.WaitForExit();
        return process.ExitCode == 0;
    }
}
