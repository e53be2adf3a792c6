// Checked against Core RP 17.5, RenderGraph/RenderGraph{,ResourceRegistry,ObjectPool}.cs. Earlier versions are
// confirmed only by URP's calls to them. Unity checks in the editor and in development builds; this always does.
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using StandIn;

namespace UnityEngine.Rendering.RenderGraphModule;

public interface IRenderGraphRecorder
{
    void RecordRenderGraph(RenderGraph renderGraph, ContextContainer frameData);
}

public class RenderGraph
{
    readonly List<GraphPass> _passes = [];
    readonly List<GraphTexture> _textures = [];
    readonly List<object> _freeData = [];
    readonly List<RTHandle> _pool = [], _free = [];

    internal GraphPass Executing { get; private set; }

    /// <summary>The passes that were not culled, until a test clears it.</summary>
    internal List<GraphPass> Log { get; } = [];

    public TextureHandle CreateTexture(in TextureDesc desc)
    {
        using var scope = Heap.Engine();
        Misuse.Unless(desc is { width: > 0, height: > 0, slices: 1, format: not 0, msaaSamples: not 0 },
            $"{desc.name} is not fully described.");
        return Add(new(this, desc, null));
    }

    public TextureHandle ImportTexture(RTHandle rt) => ImportTexture(rt, default);

    public TextureHandle ImportTexture(RTHandle rt, ImportResourceParams importParams)
    {
        using var scope = Heap.Engine();
        return Add(new(this, Describe(rt, importParams), rt) { IsWritten = true });
    }

    /// <summary>The screen or a camera's target texture, of which the graph has no full description.</summary>
    internal TextureHandle ImportTarget(RenderTexture target, bool isScreen) =>
        Add(new(this, Describe(target, default), new(target))
        {
            IsWritten = true,
            IsCameraTarget = true,
            IsScreen = isScreen
        });

    // Later versions take it by `in`, which a call need not say.
    public TextureDesc GetTextureDesc(TextureHandle texture) => texture.IsValid() && !texture.Resource.IsCameraTarget
        ? texture.Resource.Desc
        : throw new Misuse("The texture has no descriptor.");

    public IRasterRenderGraphBuilder AddRasterRenderPass<PassData>(string passName, out PassData passData,
        [CallerFilePath] string file = "", [CallerLineNumber] int line = 0) where PassData : class, new() =>
        AddRasterRenderPass(passName, out passData, null, file, line);

    /// <summary><paramref name="passData"/> comes from a pool, and holds whatever an earlier pass left in it.</summary>
    public IRasterRenderGraphBuilder AddRasterRenderPass<PassData>(string passName, out PassData passData,
        ProfilingSampler sampler, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        where PassData : class, new()
    {
        using var scope = Heap.Engine();
        Misuse.Unless(_passes is [] or [.., { IsClosed: true }], "The last pass's builder was not disposed of.");
        passData = _freeData.OfType<PassData>().LastOrDefault() ?? new();
        _freeData.Remove(passData);
        _passes.Add(new(passName, sampler, passData));
        return _passes[^1];
    }

    internal void Execute(CommandBuffer commands)
    {
        List<GraphPass> passes = Cull();
        var begun = new HashSet<GraphTexture>();
        foreach (GraphPass pass in passes)
        {
            foreach (GraphTexture texture in pass.Sampled)
            {
                Misuse.Unless(texture.IsWritten || texture.Desc.clearBuffer,
                    $"{pass.Name} reads {texture.Desc.name}, which nothing wrote.");
            }
            foreach (GraphPass.Use use in pass.All)
            {
                Prepare(commands, use, isFirst: begun.Add(use.Texture));
            }
            Run(commands, pass);
            foreach ((GraphTexture texture, _) in pass.All.Distinct())
            {
                if (passes.FindLast(each => each.Uses(texture)) == pass)
                {
                    Retire(commands, texture);
                }
            }
        }
        Log.AddRange(passes);
    }

    /// <summary>Readies the graph for the next camera, even if this one failed.</summary>
    internal void Clear()
    {
        _freeData.AddRange(_passes.Select(pass => pass.Data));
        _textures.ForEach(texture => texture.HasExpired = true);
        _passes.Clear();
        _textures.Clear();
        Executing = null;
    }

    internal void ReleasePool() => _pool.ForEach(RTHandles.Release);

    TextureHandle Add(GraphTexture texture)
    {
        _textures.Add(texture);
        return new(texture);
    }

    static TextureDesc Describe(RenderTexture texture, ImportResourceParams import) => !texture
        ? throw new Misuse("A texture that does not exist is imported.")
        : new(texture.width, texture.height)
        {
            name = texture.name,
            format = texture.graphicsFormat,
            filterMode = texture.filterMode,
            wrapMode = texture.wrapMode,
            msaaSamples = (MSAASamples)texture.antiAliasing,
            clearBuffer = import.clearOnFirstUse,
            clearColor = import.clearColor,
            discardBuffer = import.discardOnLastUse,
        };

    // A pass stays if it says so, or writes an imported texture or one that a later pass needs.
    List<GraphPass> Cull()
    {
        List<GraphPass> kept = [];
        var needed = new HashSet<GraphTexture>();
        foreach (GraphPass pass in Enumerable.Reverse(_passes))
        {
            pass.IsNeeded = pass.All.Any(use =>
                use.Flags.HasFlag(AccessFlags.Write) && (use.Texture.IsImported || needed.Contains(use.Texture)));
            if (pass.IsNeeded || !pass.MayBeCulled)
            {
                kept.Insert(0, pass);
                foreach ((GraphTexture texture, AccessFlags flags) in pass.All)
                {
                    _ = flags.HasFlag(AccessFlags.Discard) ? needed.Remove(texture) : needed.Add(texture);
                }
            }
        }
        return kept;
    }

    void Prepare(CommandBuffer commands, GraphPass.Use use, bool isFirst)
    {
        (GraphTexture texture, TextureDesc desc) = (use.Texture, use.Texture.Desc);
        texture.Memory ??= TakeFromPool(desc);
        texture.IsWritten |= use.Flags.HasFlag(AccessFlags.Write);
        if (isFirst && desc.clearBuffer)
        {
            float farthest = SystemInfo.usesReversedZBuffer ? 0 : 1;
            Fill(commands, texture, desc.colorFormat == 0 ? new(farthest, 0, 0) : desc.clearColor);
        }
        else if (use.Flags.HasFlag(AccessFlags.Discard))
        {
            Fill(commands, texture, Texture.Garbage);
        }
    }

    void Run(CommandBuffer commands, GraphPass pass)
    {
        Misuse.Unless(pass.Render != null, $"{pass.Name} has no render function.");
        commands.SetTargets([.. pass.Colors.Select(each => each.Memory.rt)], pass.Depth?.Memory);
        commands.IsInVain = !pass.IsNeeded;
        commands.OnRead = read => Misuse.Unless(read is Texture2D || pass.Sampled.Any(each => each.Memory?.rt == read),
            $"{pass.Name} did not declare that it reads {read.name}.");
        var context = new RasterGraphContext { cmd = new(commands, pass) };
        Executing = pass;
        using (Heap.Script())
        {
            pass.Render(context);
        }
    }

    void Retire(CommandBuffer commands, GraphTexture texture)
    {
        if (!texture.IsImported || texture.Desc.discardBuffer)
        {
            Fill(commands, texture, Texture.Garbage);
        }
        if (!texture.IsImported)
        {
            _free.Add(texture.Memory);
        }
    }

    static void Fill(CommandBuffer commands, GraphTexture texture, Color color)
    {
        RenderTexture memory = texture.Memory;
        commands.Add(() => memory.Fill(color));
    }

    RTHandle TakeFromPool(TextureDesc desc)
    {
        var wanted = new RenderTextureDescriptor(desc.width, desc.height, desc.format, 0)
        {
            msaaSamples = (int)desc.msaaSamples,
        };
        RTHandle handle = _free.Find(each =>
            each.rt.descriptor.Equals(wanted)
                && (each.rt.filterMode, each.rt.wrapMode) == (desc.filterMode, desc.wrapMode));
        if (!_free.Remove(handle))
        {
            _pool.Add(handle = RTHandles.Alloc(wanted, desc.filterMode, desc.wrapMode));
        }
        (handle.rt.name, handle.rt.IsPooled) = (desc.name ?? "", true);
        return handle;
    }
}
