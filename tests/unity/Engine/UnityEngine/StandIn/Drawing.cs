using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using UnityEngine;
using UnityEngine.Experimental.Rendering;

namespace StandIn;

/// <summary>Runs a script's draws on the GPU, as Unity's graphics device would.</summary>
static class Drawing
{
    /// <summary>A draw. One whose <paramref name="Pipeline"/> is new makes a driver compile.</summary>
    public sealed record Entry(string Shader, string Pass, string Pipeline, RenderTexture[] Targets);

    sealed record Program(ShaderModule Vertex, ShaderModule Fragment, string Digest);

    const int ConstantFloats = 1024;

    static readonly Dictionary<string, Program> Programs = [];
    static readonly Dictionary<string, nint> Pipelines = [];

    // What a shader gets in place of a texture that nobody set.
    static readonly Lazy<nint> Unset = new(() =>
    {
        nint image = Gpu.CreateImage(Gpu.VulkanFormat(GraphicsFormat.R32G32B32A32_SFloat), 1, 1);
        Gpu.WriteImage(image, [Texture.Garbage]);
        return image;
    });

    public static List<Entry> Log { get; } = [];

    /// <summary>Turns the draws into entries of the log alone, for tests that look at no picture.</summary>
    public static bool IsDry { get; set; }

    public static void Draw(Material material, int passIndex, Func<int, object> property, RenderTexture[] targets,
        Rect viewport, bool isInVain = false)
    {
        ShaderPass pass = material.shader.Passes[passIndex];
        string[] vertex = [.. ShaderCompiler.Variant(pass, "vertex", material.Keywords)];
        string[] fragment = [.. ShaderCompiler.Variant(pass, "fragment", material.Keywords)];
        string variant = string.Join(' ',
            [pass.Path, passIndex, Platform.Current.Api, Platform.Current.ShaderLevel, .. vertex, .. fragment]);
        string formats = string.Join(' ', targets.Select(target => target.graphicsFormat));
        Log.Add(new(material.shader.name, pass.Name, $"{variant} {formats}", targets));
        if (IsDry || isInVain)
        {
            return;
        }
        if (!Programs.TryGetValue(variant, out Program program))
        {
            var first = new ShaderModule(ShaderCompiler.Compile(pass, "vertex", vertex), 0);
            var second = new ShaderModule(ShaderCompiler.Compile(pass, "fragment", fragment), first.Resources.Count);
            Programs[variant] = program =
                new(first, second, ShaderCompiler.Digest(string.Join(' ', first.Words.Concat(second.Words))));
        }
        object Named(string name) => property(Shader.PropertyToID(name));
        CheckSampling(program.Fragment, Named, targets);
        Gpu.Binding[] bindings =
            [.. program.Vertex.Resources.Concat(program.Fragment.Resources).Select(each => Bind(each, Named))];
        Submit(program, program.Digest + formats, bindings, [.. targets.Select(target => target.Image)], viewport);
        foreach (var binding in bindings.Where(each => each.Type == Gpu.DescriptorType.Constants))
        {
            Marshal.FreeHGlobal(binding.Data);
        }
    }

    static void CheckSampling(ShaderModule module, Func<string, object> property, RenderTexture[] targets)
    {
        foreach (var resource in module.Resources.Where(each => each.Type == Gpu.DescriptorType.Texture))
        {
            if (property(resource.Name) is Texture texture)
            {
                Misuse.Unless(!targets.Contains(texture), $"{texture.name} is both read and drawn to.");
                Misuse.Unless(texture != Platform.Current.BackBuffer, "The back buffer cannot be sampled.");
                // On OpenGL a texture brings its own sampler, whichever the shader names.
                bool needsFilter =
                    module.Samples.Any(each => each.Texture == resource.Name && each.Sampler.Contains("Linear"));
                Misuse.Unless(!Platform.Current.IsOpenGL || !needsFilter
                    || (texture.filterMode != FilterMode.Point && texture.wrapMode == TextureWrapMode.Clamp),
                    $"OpenGL would not filter and clamp {texture.name}.");
            }
        }
    }

    static Gpu.Binding Bind(ShaderModule.Resource resource, Func<string, object> property)
    {
        switch (resource.Type)
        {
            case Gpu.DescriptorType.Texture:
                return new(resource.Type, 0, (property(resource.Name) as Texture)?.Image ?? Unset.Value);
            case Gpu.DescriptorType.Sampler:
                Misuse.Unless(resource.Name.Contains("Clamp"), $"The stand-in has no {resource.Name}.");
                return new(resource.Type, resource.Name.Contains("Linear") ? 1 : 0, 0);
            default:
                float[] floats = [.. Enumerable.Repeat(float.NaN, ConstantFloats)];
                foreach ((string name, int offset) in resource.Members)
                {
                    (property(name) as float[])?.CopyTo(floats, offset / sizeof(float));
                }
                nint data = Marshal.AllocHGlobal(ConstantFloats * sizeof(float));
                Marshal.Copy(floats, 0, data, ConstantFloats);
                return new(resource.Type, ConstantFloats * sizeof(float), data);
        }
    }

    static unsafe void Submit(Program program, string key, Gpu.Binding[] bindings, nint[] targets, Rect viewport)
    {
        // Unity counts a viewport's rows from the bottom of the picture, which only the back buffer may store last.
        // Except on OpenGL, clip-space y = 1 is the first row.
        fixed (Gpu.Binding* firstBinding = bindings)
        fixed (nint* firstTarget = targets)
        {
            RenderTexture screen = Platform.Current.BackBuffer;
            float first =
                targets[0] == screen.Image && !Platform.Current.IsOpenGL ? screen.height - viewport.yMax : viewport.y;
            var draw = new Gpu.Draw
            {
                VertexWords = Marshal.UnsafeAddrOfPinnedArrayElement(program.Vertex.Words, 0),
                FragmentWords = Marshal.UnsafeAddrOfPinnedArrayElement(program.Fragment.Words, 0),
                VertexWordCount = program.Vertex.Words.Length,
                FragmentWordCount = program.Fragment.Words.Length,
                Targets = firstTarget,
                Bindings = firstBinding,
                TargetCount = targets.Length,
                BindingCount = bindings.Length,
                Viewport = Platform.Current.IsOpenGL
                    ? viewport
                    : new(viewport.x, first + viewport.height, viewport.width, -viewport.height),
                DepthRange = new(0, 1),
            };
            if (!Pipelines.TryGetValue(key, out nint pipeline))
            {
                Pipelines[key] = pipeline = Gpu.CreatePipeline(draw);
            }
            Gpu.DrawTriangle(pipeline, draw);
        }
    }
}
