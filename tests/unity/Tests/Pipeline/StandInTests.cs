using System;
using System.Linq;
using StandIn;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;
using UnityEngine.Rendering.Universal;

namespace Vernier.Tests;

/// <summary>The stand-in refuses what Unity would, or the other tests would prove little.</summary>
static class StandInTests
{
    sealed class PassData;

    delegate void Declare(RenderGraph graph, IRasterRenderGraphBuilder builder, UniversalResourceData resources);

    sealed class Probe : ScriptableRendererFeature
    {
        public Declare Declare;

        public override void Create() { }

        public override void AddRenderPasses(ScriptableRenderer renderer, ref RenderingData renderingData) =>
            renderer.EnqueuePass(new Pass(Declare) { renderPassEvent = RenderPassEvent.BeforeRenderingPostProcessing });

        sealed class Pass(Declare declare) : ScriptableRenderPass
        {
            public override void RecordRenderGraph(RenderGraph renderGraph, ContextContainer frameData)
            {
                using var builder = renderGraph.AddRasterRenderPass("Probe", out PassData _);
                builder.SetRenderFunc<PassData>((_, _) => { });
                declare(renderGraph, builder, frameData.Get<UniversalResourceData>());
            }
        }
    }

    static void Try(Declare declare, Action<World> look = null, GraphicsDeviceType api = GraphicsDeviceType.Vulkan) =>
        World.Rehearse(World.On(api), world =>
        {
            world.AddFeature<Probe>().Declare = declare;
            Heap.ScriptBytes = 0;
            world.Run();
            look?.Invoke(world);
        });

    static void Refuses(string why, Declare declare, GraphicsDeviceType api = GraphicsDeviceType.Vulkan) =>
        Check.Contains(Check.Throws<Misuse>(() => Try(declare, null, api)).Message, why);

    static TextureHandle Small(RenderGraph graph) =>
        graph.CreateTexture(new(4, 4) { format = GraphicsFormat.R8_UNorm });

    [Test]
    static void TheGraphRefusesMisuse()
    {
        Refuses("unequal size", (graph, builder, resources) =>
        {
            builder.SetRenderAttachment(resources.cameraColor, 0);
            builder.SetRenderAttachment(Small(graph), 1);
        });
        Refuses("back buffer and a texture", (_, builder, resources) =>
        {
            builder.SetRenderAttachment(resources.backBufferColor, 0);
            builder.SetRenderAttachment(resources.cameraColor, 1);
        }, GraphicsDeviceType.OpenGLES3);
        Refuses("which nothing wrote", (_, builder, resources) =>
        {
            builder.UseTexture(resources.motionVectorColor);
            builder.AllowPassCulling(false);
        });
        Refuses("did not declare", (_, builder, resources) =>
        {
            builder.SetRenderAttachment(resources.cameraColor, 0);
            builder.SetRenderFunc<PassData>((_, _) => GC.KeepAlive((Texture)resources.cameraDepth));
        });
        Refuses("global state", (_, builder, resources) =>
        {
            builder.SetRenderAttachment(resources.cameraColor, 0);
            builder.SetRenderFunc<PassData>((_, context) => context.cmd.SetGlobalVector(0, default));
        });
    }

    [Test]
    static void APassThatNothingReadsIsCulled() =>
        Try((graph, builder, _) => builder.SetRenderAttachment(Small(graph), 0),
            world => Check.Equal(string.Join(", ", world.PassNames),
                "Set up camera, Opaque, Transparent, Final blit, Overlay UI"));

    [Test]
    static void LeaksAndAllocationAreSeen()
    {
        Try((_, _, _) => { }, _ => Check.That(Heap.ScriptBytes > 0, "the probe's new pass is counted"));
        var failure = Check.Throws<CheckFailure>(() =>
            Try((_, _, _) => RTHandles.Alloc(new(4, 4, GraphicsFormat.R8_UNorm, 0), name: "lost")));
        Check.Contains(failure.Message, "RenderTexture lost");
    }

    [Test(GraphicsDeviceType.Vulkan, true)]
    [Test(GraphicsDeviceType.OpenGLES3, false)]
    static void TheBackBufferLiesAsTheApiHasIt(GraphicsDeviceType api, bool skyIsFirst) =>
        World.Play(World.On(api), world =>
        {
            world.Run();
            Picture stored = world.Platform.BackBuffer.Read();
            float Blue(int row) => stored.Cut(0, row, World.Width, 1).Texels.Sum(texel => texel.b);
            Check.Equal(Blue(0) > Blue(World.Height - 1), skyIsFirst);
        });
}
