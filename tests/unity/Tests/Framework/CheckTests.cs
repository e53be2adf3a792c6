namespace Vernier.Tests;

static class CheckTests
{
    [Test(Everywhere = true)]
    static void EachCheckCanFail()
    {
        Check.Throws<CheckFailure>(() => Check.Equal(1, 2));
        Check.Throws<CheckFailure>(() => Check.Near(double.NaN, 0, 1));
        Check.Throws<CheckFailure>(() => Check.Contains("ab", "c"));
        // An array that never leaves its method, which .NET would put on the stack and Unity would not.
        int sum = 0;
        Check.Throws<CheckFailure>(() => Check.AllocatesNothing(() => sum = new[] { sum, 1 }[sum & 1]));
    }
}
