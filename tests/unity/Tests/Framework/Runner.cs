using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Vernier.Tests;

/// <summary>Marks a static method as a test. Each attribute is one run of it, with these arguments.</summary>
[AttributeUsage(AttributeTargets.Method, AllowMultiple = true)]
sealed class TestAttribute(params object[] arguments) : Attribute
{
    public object[] Arguments => arguments;

    /// <summary>Whether it runs in every configuration, and not only in the first.</summary>
    public bool Everywhere { get; set; }
}

static class Runner
{
    // The arguments are "all" or "everywhere", and then parts of the names of the tests to run.
    static int Main(string[] arguments)
    {
        var tests = (from each in AllTests()
                     where arguments[0] == "all" || each.Test.Everywhere
                     where arguments.Length == 1 || arguments.Skip(1).Any(each.Name.Contains)
                     select each).ToList();
        int failures = tests.Count(each => !Passes(each.Name, each.Method, each.Test.Arguments));
        Console.WriteLine($"{tests.Count - failures} of {tests.Count} tests passed");
        return failures > 0 || tests.Count == 0 ? 1 : 0;
    }

    static IEnumerable<(string Name, MethodInfo Method, TestAttribute Test)> AllTests() =>
        from type in typeof(Runner).Assembly.GetTypes()
        from method in type.GetMethods((BindingFlags)~0)
        from test in method.GetCustomAttributes<TestAttribute>()
        select (string.Join('/', [$"{type.Name}.{method.Name}", .. test.Arguments]), method, test);

    static bool Passes(string name, MethodInfo method, object[] arguments)
    {
        TimeSpan start = Environment.CpuUsage.TotalTime;
        try
        {
            method.Invoke(null, BindingFlags.DoNotWrapExceptions, null, arguments, null);
            Console.WriteLine($"ok    {name} ({(Environment.CpuUsage.TotalTime - start).TotalSeconds:F2} s of CPU)");
            return true;
        }
        catch (Exception exception)
        {
            Console.WriteLine($"FAIL  {name}: {exception}");
            return false;
        }
    }
}
