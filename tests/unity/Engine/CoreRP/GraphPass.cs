// Checked against Core RP 17.5: RenderGraph/{IRenderGraphBuilder,RenderGraphBuilders,RenderGraphPass}.cs,
// RenderGraph/Compiler/NativePassCompiler.cs and CommandBuffers. Earlier versions are confirmed only by URP's calls.
using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering.RenderGraphModule;

namespace UnityEngine.Rendering.RenderGraphModule
{
    [Flags]
    public enum AccessFlags
    {
        None = 0,
        Read = 1,
        Write = 2,
        Discard = 4,
        WriteAll = Write | Discard,
        ReadWrite = Read | Write,
    }

    public delegate void BaseRenderFunc<PassData, ContextType>(PassData data, ContextType renderGraphContext)
        where PassData : class, new();

    public interface IBaseRenderGraphBuilder : IDisposable
    {
        void UseTexture(in TextureHandle input, AccessFlags flags = AccessFlags.Read);
        void AllowPassCulling(bool value);
        void AllowGlobalStateModification(bool value);
    }

    public interface IRasterRenderGraphBuilder : IBaseRenderGraphBuilder
    {
        void SetRenderAttachment(TextureHandle tex, int index, AccessFlags flags = AccessFlags.Write);
        void SetRenderAttachmentDepth(TextureHandle tex, AccessFlags flags = AccessFlags.Write);
        void SetRenderFunc<PassData>(BaseRenderFunc<PassData, RasterGraphContext> renderFunc)
            where PassData : class, new();
    }

    public struct RasterGraphContext
    {
        public RasterCommandBuffer cmd { get; internal init; }
    }

    sealed class GraphPass(string name, ProfilingSampler sampler, object data) : IRasterRenderGraphBuilder
    {
        public readonly record struct Use(GraphTexture Texture, AccessFlags Flags);

        const int DepthSlot = int.MaxValue;

        readonly SortedDictionary<int, Use> _attachments = [];
        readonly List<Use> _textures = [];

        public string Name => name;
        public ProfilingSampler Sampler => sampler;
        public object Data => data;
        public bool MayBeCulled { get; private set; } = true;
        public bool MaySetGlobals { get; private set; }
        public bool IsNeeded { get; set; }
        public bool IsClosed { get; private set; }
        public Action<RasterGraphContext> Render { get; private set; }

        public IEnumerable<Use> All => _textures.Concat(_attachments.Values);
        public IEnumerable<GraphTexture> Sampled =>
            _textures.Where(each => each.Flags.HasFlag(AccessFlags.Read)).Select(each => each.Texture);

        /// <summary>A native render pass closes any gaps between the slots.</summary>
        public IEnumerable<GraphTexture> Colors =>
            _attachments.Where(each => each.Key != DepthSlot).Select(each => each.Value.Texture);
        public GraphTexture Depth => _attachments.GetValueOrDefault(DepthSlot).Texture;

        public bool Uses(GraphTexture texture) => All.Any(each => each.Texture == texture);

        public void AllowPassCulling(bool value) => MayBeCulled = value && !MaySetGlobals;
        public void AllowGlobalStateModification(bool value) =>
            (MaySetGlobals, MayBeCulled) = (value, MayBeCulled && !value);

        public void UseTexture(in TextureHandle input, AccessFlags flags)
        {
            using var scope = Heap.Engine();
            Misuse.Unless(input.IsValid(), $"{name} uses a texture handle that is not valid.");
            AddTexture(new(input.Resource, flags));
        }

        public void SetRenderAttachment(TextureHandle tex, int index, AccessFlags flags) => Attach(tex, index, flags);
        public void SetRenderAttachmentDepth(TextureHandle tex, AccessFlags flags) => Attach(tex, DepthSlot, flags);

        public void SetRenderFunc<PassData>(BaseRenderFunc<PassData, RasterGraphContext> renderFunc)
            where PassData : class, new()
        {
            using var scope = Heap.Engine();
            Render = Bind(renderFunc);
        }

        public void Dispose() => IsClosed = true;

        Action<RasterGraphContext> Bind<T>(BaseRenderFunc<T, RasterGraphContext> function) where T : class, new() =>
            context => function((T)data, context);

        static (int, int, MSAASamples) ShapeOf(TextureDesc desc) => (desc.width, desc.height, desc.msaaSamples);

        void AddTexture(Use use)
        {
            TextureDesc desc = use.Texture.Desc;
            Misuse.Unless(_attachments.Values.All(each => each.Texture != use.Texture),
                $"{name} samples its attachment {desc.name}.");
            Misuse.Unless(!use.Texture.IsScreen, $"{name} samples the back buffer.");
            Misuse.Unless(desc.colorFormat != 0 || desc.msaaSamples == MSAASamples.None || use.Flags == 0,
                $"{name} samples multisampled depth.");
            _textures.Add(use);
        }

        void Attach(TextureHandle handle, int slot, AccessFlags flags)
        {
            using var scope = Heap.Engine();
            Misuse.Unless(handle.IsValid(), $"{name} attaches a texture handle that is not valid.");
            (GraphTexture texture, TextureDesc desc) = (handle.Resource, handle.Resource.Desc);
            Misuse.Unless(!Uses(texture), $"{name} already uses its attachment {desc.name}.");
            Misuse.Unless(GraphicsFormatUtility.IsDepthFormat(desc.format) == (slot == DepthSlot),
                $"{name} mistakes the kind of {desc.name}.");
            foreach ((GraphTexture other, _) in _attachments.Values)
            {
                Misuse.Unless(ShapeOf(desc) == ShapeOf(other.Desc),
                    $"{name} has attachments of unequal size or samples: {desc.name} and {other.Desc.name}.");
                Misuse.Unless(texture.IsScreen == other.IsScreen || Platform.Current.MixesBackBuffer,
                    $"{name} draws to the back buffer and a texture, which this API cannot.");
            }
            Misuse.Unless(_attachments.TryAdd(slot, new(texture, flags)), $"{name} fills a slot twice.");
        }
    }
}

namespace UnityEngine.Rendering
{
    public class RasterCommandBuffer
    {
        readonly GraphPass _pass;

        internal RasterCommandBuffer(CommandBuffer wrapped, GraphPass pass) => (Wrapped, _pass) = (wrapped, pass);

        internal CommandBuffer Wrapped { get; }

        public void SetViewport(Rect pixelRect) => Wrapped.SetViewport(pixelRect);
        public void SetGlobalVector(int nameID, Vector4 value) => ForGlobals().SetGlobalVector(nameID, value);
        public void SetViewProjectionMatrices(Matrix4x4 view, Matrix4x4 proj) =>
            ForGlobals().SetViewProjectionMatrices(view, proj);

        public void DrawProcedural(Matrix4x4 matrix, Material material, int shaderPass, MeshTopology topology,
            int vertexCount, int instanceCount, MaterialPropertyBlock properties) =>
            Wrapped.DrawProcedural(matrix, material, shaderPass, topology, vertexCount, instanceCount, properties);

        CommandBuffer ForGlobals() =>
            _pass.MaySetGlobals ? Wrapped : throw new Misuse($"{_pass.Name} may not change global state.");
    }
}
