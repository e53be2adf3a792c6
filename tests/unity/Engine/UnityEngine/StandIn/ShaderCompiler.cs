using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using System.Text;
using System.Text.RegularExpressions;
using UnityEngine.Rendering;

namespace StandIn;

/// <summary>
/// Turns one stage of one variant into SPIR-V with glslang, given the macros that Unity would define.
/// </summary>
static class ShaderCompiler
{
    const string Cache = "build/unity/shaders";

    static readonly string Includes = Digest(string.Concat(
        Directory.EnumerateFiles("integrations/unity", "*.hlsl", SearchOption.AllDirectories).Order()
            .Select(File.ReadAllText)));

    /// <summary>The keywords that select the variant. <paramref name="stage"/> is "vertex" or "fragment".</summary>
    public static IEnumerable<string> Variant(ShaderPass pass, string stage, ISet<string> enabled)
    {
        foreach (string[] set in pass.KeywordSets)
        {
            if (Regex.Match(set[0], "vertex|fragment") is { Success: true } only && only.Value != stage)
            {
                continue;
            }
            string[] chosen = [.. set.Skip(1).Where(enabled.Contains)];
            Misuse.Unless(chosen.Length < 2, $"{string.Join(" and ", chosen)} exclude each other.");
            bool isFeature = set[0].StartsWith("shader_feature");
            Misuse.Unless(!isFeature || chosen.Length == 0, $"A build strips {set[^1]}, as no material asset has it.");
            string keyword = chosen.FirstOrDefault() ?? (isFeature && set.Length == 2 ? "_" : set[1]);
            if (keyword.Trim('_') != "")
            {
                yield return keyword;
            }
        }
    }

    public static byte[] Compile(ShaderPass pass, string stage, IEnumerable<string> keywords)
    {
        string entry = pass.Pragmas(stage).Single()[1];
        string api = Platform.Current.Api switch
        {
            GraphicsDeviceType.OpenGLES3 => "GLES3",
            GraphicsDeviceType.OpenGLCore => "GLCORE",
            GraphicsDeviceType.Direct3D11 or GraphicsDeviceType.Direct3D12 => "D3D11",
            var other => other.ToString().ToUpperInvariant(),
        };
        string[] macros = [$"SHADER_API_{api}", $"SHADER_STAGE_{stage.ToUpperInvariant()}", .. keywords];
        string text = string.Concat(macros.Select(macro => $"#define {macro} 1\n"))
            + (Platform.Current.IsOpenGL ? "" : "#define UNITY_UV_STARTS_AT_TOP 1\n#define UNITY_REVERSED_Z 1\n")
            + "#define SV_Depth SV_Target\n" // as depth lies in a colour image
            + Regex.Replace(pass.Program, @"^\s*#pragma\s.*$", "", RegexOptions.Multiline);

        string file = $"{Cache}/{Digest(Includes + pass.Path + text)}.{stage[..4]}.hlsl";
        if (!File.Exists(file + ".spv"))
        {
            Directory.CreateDirectory(Cache);
            File.WriteAllText(file, text);
            RunGlslang([
                "-V", "--target-env", "vulkan1.1", "--source-entrypoint", entry, "-e", "main", "--nan-clamp",
                "--auto-map-bindings", $"-I{Path.GetDirectoryName(pass.Path)}", "-o", file + ".spv", file]);
        }
        return File.ReadAllBytes(file + ".spv");
    }

    public static string Digest(string text) =>
        Convert.ToHexString(SHA256.HashData(Encoding.UTF8.GetBytes(text)))[..24];

    static void RunGlslang(string[] arguments)
    {
        using var process =
            Process.Start(new ProcessStartInfo("glslangValidator", arguments) { RedirectStandardOutput = true });
        string messages = process.StandardOutput.ReadToEnd();
        process.WaitForExit();
        Misuse.Unless(process.ExitCode == 0, messages);
    }
}
