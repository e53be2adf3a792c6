using System;

namespace Vernier.Tests;

static class CheckTests
{
    [Test(Everywhere = true)]
    static void EachCheckCanFail()
    {
        Check.Throws<CheckFailure>(() => Check.Equal(1, 2));
        Check.Throws<CheckFailure>(() => Check.Near(double.NaN, 0, 1));
        Check.Throws<CheckFailure>(() => Check.Contains("ab", "c"));
        Check.Throws<CheckFailure>(() => Check.AllocatesNothing(() => GC.KeepAlive(new byte[8])));
    }
}
