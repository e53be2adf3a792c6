using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using StandIn;
using Vernier.Core;

namespace Vernier.Tests.Core;

/// <summary>What a technique's shader files say of its passes.</summary>
sealed class PackageShader
{
    /// <summary>A constant that a shader copies out of the array. The offset counts floats.</summary>
    public record Constant(string Name, bool IsWhole, int Offset, int Length);

    public PackageShader(Technique technique)
    {
        SubShaders =
            ShaderLab.Read($"integrations/unity/Runtime/Resources/{technique.ShaderResource}.shader").SubShaders;
        Constants = [.. SubShaders[0].Select(ConstantsOf)];
    }

    public List<List<ShaderPass>> SubShaders { get; }

    /// <summary>For each pass, those of both stages.</summary>
    public Constant[][] Constants { get; }

    public static HashSet<string> Enabled(uint keywords) =>
        [.. Shaders.KeywordNames.Where((_, bit) => (keywords >> bit & 1) != 0)];

    /// <summary>
    /// Each planned pass, with the keywords that select its variant. It throws if they select none or two.
    /// </summary>
    public IEnumerable<string> VariantsIn(Context context) =>
        from index in Enumerable.Range(0, context.PassCount)
        let pass = context.PassAt(index).ShaderPass
        let keywords = ShaderCompiler.Variant(SubShaders[0][pass], "fragment", Enabled(context.Keywords))
        select $"{pass} {string.Join(' ', keywords)}";

    static IEnumerable<string> Includes(string file, string text) =>
        from match in Regex.Matches(text, "#include \"(.*)\"")
        select Path.Combine(Path.GetDirectoryName(file), match.Groups[1].Value);

    static Constant[] ConstantsOf(ShaderPass pass) =>
    [
        .. (from program in Includes(pass.Path, pass.Program)
            from file in Includes(program, File.ReadAllText(program))
            from match in Regex.Matches(File.ReadAllText(file),
                @"(\S+) = (\(int\d?\))?vernier_constants\[(\d+)\]\.?(\w*);")
            let swizzle = match.Groups[4].Length > 0 ? match.Groups[4].Value : "xyzw"
            select new Constant(match.Groups[1].Value, match.Groups[2].Success,
                4 * int.Parse(match.Groups[3].Value) + "xyzw".IndexOf(swizzle[0]), swizzle.Length)).Distinct(),
    ];
}
