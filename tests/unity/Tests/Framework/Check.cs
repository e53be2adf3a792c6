using System;
using System.Collections.Generic;
using Text = System.Runtime.CompilerServices.CallerArgumentExpressionAttribute;

namespace Vernier.Tests;

sealed class CheckFailure(string message) : Exception(message);

/// <summary>Assertions. The last argument says what is checked, and is by default the expression's text.</summary>
static class Check
{
    public static void That(bool condition, [Text(nameof(condition))] string what = "")
    {
        if (!condition)
        {
            throw new CheckFailure(what);
        }
    }

    public static void Equal<T>(T actual, T expected, [Text(nameof(actual))] string what = "") =>
        That(EqualityComparer<T>.Default.Equals(actual, expected), $"{what} is {actual}, not {expected}");

    public static void Near(double actual, double expected, double tolerance,
        [Text(nameof(actual))] string what = "") =>
        That(Math.Abs(actual - expected) <= tolerance, $"{what} is {actual}, not within {tolerance} of {expected}");

    public static void Contains(string text, string part) =>
        That(text.Contains(part, StringComparison.Ordinal), $"\"{text}\" lacks \"{part}\"");

    public static T Throws<T>(Action action, [Text(nameof(action))] string what = "") where T : Exception
    {
        try
        {
            action();
        }
        catch (T exception)
        {
            return exception;
        }
        throw new CheckFailure($"{what} threw no {typeof(T).Name}");
    }

    public static void AllocatesNothing(Action action, [Text(nameof(action))] string what = "")
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        action();
        long bytes = GC.GetAllocatedBytesForCurrentThread() - before;
        That(bytes == 0, $"{what} allocated {bytes} bytes");
    }
}
