using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace StandIn;

/// <summary>What the cameras of a stack hand on to each other. A camera of another size finds them made anew.</summary>
sealed class Attachments
{
    const int DepthIndex = 2;
    static readonly string[] Names = ["Camera colour A", "Camera colour B", "Camera depth"];

    readonly RTHandle[] _handles = new RTHandle[Names.Length];
    int _current;

    /// <summary>Whether the stack's base camera chose them over the back buffer.</summary>
    public bool AreInUse { get; set; }

    public RTHandle Color => _handles[_current];
    public RTHandle Depth => _handles[DepthIndex];

    /// <summary>The back buffer's, or that of a camera's target texture.</summary>
    public RenderTexture TargetDepth { get; private set; }

    public RTHandle NextColor() => _handles[_current = 1 - _current];

    public void Fit(RenderTextureDescriptor camera, bool isBase)
    {
        for (int index = 0; index < _handles.Length; index++)
        {
            RenderTextureDescriptor wanted =
                index == DepthIndex ? camera with { graphicsFormat = 0 } : camera with { depthStencilFormat = 0 };
            if (_handles[index] == null || !_handles[index].rt.descriptor.Equals(wanted))
            {
                _handles[index]?.Release();
                FilterMode filter = index == DepthIndex ? FilterMode.Point : FilterMode.Bilinear;
                _handles[index] = RTHandles.Alloc(wanted, filter, TextureWrapMode.Clamp, name: Names[index]);
            }
        }
        _current = isBase ? 0 : _current;
    }

    public void FitTarget(RenderTexture target)
    {
        Object.Destroy(TargetDepth);
        TargetDepth =
            new(target.descriptor with { graphicsFormat = 0, depthStencilFormat = GraphicsFormat.D32_SFloat_S8_UInt })
            {
                name = "Back buffer depth",
            };
    }

    public void Release()
    {
        System.Array.ForEach(_handles, RTHandles.Release);
        Object.Destroy(TargetDepth);
    }
}
