using System;
using System.Runtime.CompilerServices;

// Unity has nothing like the StandIn namespace or any internal member, unless a comment says so.
[assembly: InternalsVisibleTo("UnityEditor")]
[assembly: InternalsVisibleTo("Unity.RenderPipelines.Core.Runtime")]
[assembly: InternalsVisibleTo("Unity.RenderPipelines.Universal.Runtime")]
[assembly: InternalsVisibleTo("Vernier.Tests")]

namespace StandIn;

/// <summary>A use of Unity that Unity would refuse, or would answer with a wrong picture.</summary>
sealed class Misuse(string message) : Exception(message)
{
    public static void Unless(bool condition, string message)
    {
        if (!condition)
        {
            throw new Misuse(message);
        }
    }
}

/// <summary>Counts the managed bytes that scripts allocate, leaving out the stand-in's own.</summary>
static class Heap
{
    static bool _inScript;
    static long _mark;

    public static long ScriptBytes { get; set; }

    /// <summary>Round each call into a script.</summary>
    public static Scope Script() => new(Switch(true));

    /// <summary>Round work that a script asks for, where Unity would allocate nothing.</summary>
    public static Scope Engine() => new(Switch(false));

    public readonly struct Scope(bool wasInScript) : IDisposable
    {
        public void Dispose() => Switch(wasInScript);
    }

    static bool Switch(bool toScript)
    {
        long now = GC.GetAllocatedBytesForCurrentThread();
        ScriptBytes += _inScript ? now - _mark : 0;
        (bool was, _inScript, _mark) = (_inScript, toScript, now);
        return was;
    }
}
