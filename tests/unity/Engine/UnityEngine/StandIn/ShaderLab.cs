using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEngine.Rendering;

namespace StandIn;

/// <summary>One pass of a .shader file.</summary>
sealed record ShaderPass(string Path, string Name, string Program, string[] State)
{
    public IEnumerable<string[]> Pragmas(string prefix) =>
        from match in Regex.Matches(Program, $@"^\s*#pragma\s+({prefix}.*)$", RegexOptions.Multiline)
        select match.Groups[1].Value.Split(' ', StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries);

    /// <summary>Each is a directive and the keywords of which a variant has one. Underscores stand for none.</summary>
    public string[][] KeywordSets => field ??= [.. Pragmas("(?:multi_compile|shader_feature)")];

    public bool WritesDepth => State.LastOrDefault(each => each.StartsWith("ZWrite")) != "ZWrite Off";

    public bool WritesColor => !State.Contains("ColorMask 0");

    public bool RunsOn(Platform platform)
    {
        string renderer = platform.Api switch
        {
            GraphicsDeviceType.OpenGLES3 => "gles3",
            GraphicsDeviceType.OpenGLCore => "glcore",
            GraphicsDeviceType.Direct3D11 or GraphicsDeviceType.Direct3D12 => "d3d11",
            var api => api.ToString().ToLowerInvariant(),
        };
        return Pragmas("target").All(words => int.Parse(words[1].Replace(".", "")) <= platform.ShaderLevel)
            && Pragmas("only_renderers").All(words => words.Contains(renderer))
            && !Pragmas("exclude_renderers").Any(words => words.Contains(renderer));
    }
}

/// <summary>Reads as much of ShaderLab as full-screen passes need, and refuses the rest.</summary>
static class ShaderLab
{
    static readonly Regex Token =
        new(@"//.*|HLSL(?:PROGRAM|INCLUDE)(?<code>(?s:.*?))ENDHLSL|""(?<text>[^""]*)""|[{}]|[^\s{}""]+");
    static readonly string[] FullScreenState = ["Cull Off", "ZTest Always"];
    static readonly string[] OtherState = ["ZWrite Off", "ZWrite On", "ColorMask 0", "Blend Off", "Fallback Off"];

    /// <summary>The shader's name, and the passes of each SubShader.</summary>
    public static (string Name, List<List<ShaderPass>> SubShaders) Read(string path)
    {
        var tokens =
            new Queue<Match>(Token.Matches(File.ReadAllText(path)).Where(each => !each.Value.StartsWith("//")));
        List<List<ShaderPass>> subShaders = [];

        void ReadBlock(string shared, string[] state)
        {
            Misuse.Unless(tokens.Dequeue().Value == "{", $"{path} lacks a brace.");
            string passName = "";
            for (Match token; (token = tokens.Dequeue()).Value != "}";)
            {
                switch (token.Value.Split()[0])
                {
                    case "SubShader":
                        subShaders.Add([]);
                        ReadBlock(shared, state);
                        break;
                    case "Pass":
                        ReadBlock(shared, state);
                        break;
                    case "Tags" or "Stencil": // nothing here tests a stencil
                        while (tokens.Dequeue().Value != "}") { }
                        break;
                    case "Name":
                        passName = tokens.Dequeue().Groups["text"].Value;
                        break;
                    case "HLSLINCLUDE":
                        shared += token.Groups["code"].Value;
                        break;
                    case "HLSLPROGRAM":
                        Misuse.Unless(!FullScreenState.Except(state).Any(), $"{path} culls, or tests depth.");
                        subShaders[^1].Add(new(path, passName, shared + token.Groups["code"].Value, state));
                        break;
                    default:
                        state = [.. state, $"{token.Value} {tokens.Dequeue().Value}"];
                        Misuse.Unless(FullScreenState.Contains(state[^1]) || OtherState.Contains(state[^1]),
                            $"The stand-in cannot do \"{state[^1]}\" in {path}.");
                        break;
                }
            }
        }

        Misuse.Unless(tokens.Dequeue().Value == "Shader", $"{path} is no shader.");
        string name = tokens.Dequeue().Groups["text"].Value;
        ReadBlock("", []);
        return (name, subShaders);
    }
}
