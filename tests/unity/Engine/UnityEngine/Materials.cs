// Checked against UnityCsReference 6000.0 to 6000.7, Runtime/Export/Shaders.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using StandIn;
using UnityEngine.Rendering;

namespace UnityEngine
{
    public sealed class Shader : Object
    {
        static readonly Dictionary<string, int> Ids = [];
        readonly List<List<ShaderPass>> _subShaders;
        readonly Dictionary<(GraphicsDeviceType, int), List<ShaderPass>> _chosen = [];

        internal Shader(string path) => (name, _subShaders) = ShaderLab.Read(path);

        /// <summary>Those of the first SubShader that the platform can run.</summary>
        internal List<ShaderPass> Passes
        {
            get
            {
                using var scope = Heap.Engine();
                var device = (Platform.Current.Api, Platform.Current.ShaderLevel);
                return CollectionsMarshal.GetValueRefOrAddDefault(_chosen, device, out _) ??=
                    _subShaders.Find(passes => passes.All(pass => pass.RunsOn(Platform.Current)));
            }
        }

        internal HashSet<string> Keywords => field ??=
            [.. _subShaders.SelectMany(passes => passes).SelectMany(pass => pass.KeywordSets)
                .SelectMany(set => set.Skip(1))];

        public bool isSupported => Passes != null;
        public LocalKeywordSpace keywordSpace => new() { Shader = this };

        public static int PropertyToID(string name)
        {
            using var scope = Heap.Engine();
            Ids.TryAdd(name, Ids.Count + 1);
            return Ids[name];
        }
    }

    /// <summary>A draw reads it when the frame is submitted, and not when the draw is recorded.</summary>
    public class Material : Object
    {
        public Material(Shader shader) =>
            this.shader = shader ? shader : throw new ArgumentNullException(nameof(shader));

        internal HashSet<string> Keywords { get; } = new(32);

        public Shader shader { get; }

        public void SetKeyword(in LocalKeyword keyword, bool value)
        {
            RequireAlive();
            Misuse.Unless(keyword.isValid && keyword.Shader == shader,
                "The keyword is not one of the material's shader.");
            _ = value ? Keywords.Add(keyword.name) : Keywords.Remove(keyword.name);
        }
    }

    /// <summary>A draw copies it when it is recorded.</summary>
    public sealed class MaterialPropertyBlock
    {
        internal Dictionary<int, object> Values { get; } = [];

        public void Clear() => Values.Clear();

        public void SetTexture(int nameID, Texture value) =>
            Set(nameID, value ? value : throw new ArgumentNullException(nameof(value)));

        public void SetVector(int nameID, Vector4 value) => SetVectors(nameID, [value]);

        // An array keeps the length that it first had, until the block is cleared.
        public void SetVectorArray(int nameID, Vector4[] values) => SetVectors(nameID,
            values.AsSpan(0,
                Math.Min(values.Length, (Values.GetValueOrDefault(nameID) as float[])?.Length / 4 ?? int.MaxValue)));

        void SetVectors(int id, ReadOnlySpan<Vector4> values)
        {
            using var scope = Heap.Engine();
            Set(id, MemoryMarshal.Cast<Vector4, float>(values).ToArray());
        }

        void Set(int id, object value)
        {
            using var scope = Heap.Engine();
            Values[id] = value;
        }
    }
}

namespace UnityEngine.Rendering
{
    public readonly struct LocalKeyword
    {
        internal LocalKeyword(string name, Shader shader) => (this.name, Shader) = (name, shader);

        public LocalKeyword(Shader shader, string name) : this(name, shader)
        {
            if (!isValid)
            {
                Debug.LogError($"The shader has no keyword {name}.");
            }
        }

        internal Shader Shader { get; }

        public string name { get; }
        public bool isValid => Shader && Shader.Keywords.Contains(name);
    }

    public readonly struct LocalKeywordSpace
    {
        internal Shader Shader { get; init; }

        public LocalKeyword FindKeyword(string name) => new(name, Shader);
    }
}
