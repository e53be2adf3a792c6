// Checked against UnityCsReference 6000.0 to 6000.7, Runtime/Export/Graphics/RenderingCommandBuffer{,.bindings}.cs.
using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;

namespace UnityEngine
{
    public enum MeshTopology { Triangles }
}

namespace UnityEngine.Rendering
{
    /// <summary>Nothing runs until it is submitted, by when all that it names must still exist.</summary>
    public class CommandBuffer
    {
        readonly List<Action> _commands = [];
        RenderTexture[] _targets = [];
        RenderTexture _depth;
        Rect _viewport;

        /// <summary>Hears of each texture that a draw is given.</summary>
        internal Action<Texture> OnRead { get; set; }

        /// <summary>Nothing will read what is drawn now, as in a warm-up, so the GPU need not be troubled.</summary>
        internal bool IsInVain { get; set; }

        /// <summary>What the scene is drawn with, in OpenGL's convention.</summary>
        internal (Matrix4x4 View, Matrix4x4 Projection) Matrices { get; private set; }

        internal Dictionary<int, object> Globals { get; } = [];

        internal void Add(Action command) => _commands.Add(command);

        internal void SetTargets(RenderTexture[] colors, RenderTexture depth)
        {
            (_targets, _depth) = (colors, depth);
            _viewport = (colors.FirstOrDefault() ?? depth) is { } first ? new(0, 0, first.width, first.height)
                : default;
        }

        internal void Submit()
        {
            _commands.ForEach(command => command());
            _commands.Clear();
        }

        public void SetViewport(Rect pixelRect) => _viewport = pixelRect;

        public void SetViewProjectionMatrices(Matrix4x4 view, Matrix4x4 proj) => Matrices = (view, proj);

        public void SetGlobalVector(int nameID, Vector4 value)
        {
            using var scope = Heap.Engine();
            Globals[nameID] = new[] { value.x, value.y, value.z, value.w };
        }

        public void DrawProcedural(Matrix4x4 matrix, Material material, int shaderPass, MeshTopology topology,
            int vertexCount, int instanceCount, MaterialPropertyBlock properties)
        {
            using var scope = Heap.Engine();
            Misuse.Unless(material && material.shader.isSupported, "A draw has no material that this device can run.");
            Misuse.Unless((topology, vertexCount, instanceCount) == (0, 3, 1),
                "The stand-in draws single triangles alone.");
            ShaderPass pass = material.shader.Passes[shaderPass];
            RenderTexture[] colors = pass.WritesColor ? _targets : [],
                depth = _depth && pass.WritesDepth ? [_depth] : [];
            Misuse.Unless(colors.Length > 0 != depth.Length > 0, "The stand-in draws to either colour or depth.");
            AddDraw(material, shaderPass, new(properties.Values), [.. colors, .. depth], _viewport, IsInVain);
        }

        void AddDraw(Material material, int pass, Dictionary<int, object> values, RenderTexture[] targets,
            Rect viewport, bool isInVain)
        {
            Texture[] inputs = [.. values.Values.OfType<Texture>()];
            Array.ForEach(inputs, texture => OnRead?.Invoke(texture));
            Add(() =>
            {
                Array.ForEach<Object>([material, .. inputs, .. targets], each => each.RequireAlive());
                Drawing.Draw(material, pass, values.GetValueOrDefault, targets, viewport, isInVain);
            });
        }
    }
}
