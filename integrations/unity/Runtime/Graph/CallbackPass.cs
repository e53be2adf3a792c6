using System;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;
using UnityEngine.Rendering.Universal;

namespace Vernier
{
    /// <summary>Calls a method when URP, recording its graph, reaches an event.</summary>
    internal sealed class CallbackPass : ScriptableRenderPass
    {
        private readonly Action<RenderGraph, ContextContainer> record;

        public CallbackPass(RenderPassEvent when, Action<RenderGraph, ContextContainer> record)
        {
            renderPassEvent = when;
            requiresIntermediateTexture = true;
            this.record = record;
        }

        public override void RecordRenderGraph(RenderGraph renderGraph, ContextContainer frameData) =>
            record?.Invoke(renderGraph, frameData);
    }
}
