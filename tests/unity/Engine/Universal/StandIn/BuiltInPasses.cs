// Conventions are those of URP's MotionVectors.cs, ShaderLibrary/MotionVectorsCommon.hlsl and Passes/FinalBlitPass.cs.
using System;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;
using UnityEngine.Rendering.Universal;

namespace StandIn;

/// <summary>What a camera's scene was drawn with. The mip bias is followed by two to its power.</summary>
sealed record SceneDraw(Camera Camera, Matrix4x4 View, Matrix4x4 Projection, int Width, int Height, float[] MipBias,
    bool ScalesInHardware);

/// <summary>URP's own passes for one camera. They are declared to the graph as URP's are, and run on the CPU.</summary>
sealed class BuiltInPasses(UniversalRenderPipeline pipeline, UniversalCameraData data, UniversalResourceData resources)
{
    sealed class NoData;

    static readonly int MipBiasId = Shader.PropertyToID("_GlobalMipBias");

    Hit?[] _hits;

    public static Color ToneMap(Color color, float exposure)
    {
        float Curve(float value) => value * exposure / (1 + value * exposure);
        return new(Curve(color.r), Curve(color.g), Curve(color.b), color.a);
    }

    public static Color EncodeSrgb(Color color)
    {
        static float Encode(float value) =>
            value <= 0.0031308f ? 12.92f * value : 1.055f * MathF.Pow(value, 1 / 2.4f) - 0.055f;
        return new(Encode(color.r), Encode(color.g), Encode(color.b), color.a);
    }

    /// <summary>With the bottom row first, as every texture but the back buffer of some APIs stores it.</summary>
    public static Picture Read(RenderTexture texture) =>
        IsTopDown(texture) ? texture.Read().UpsideDown() : texture.Read();

    static void Write(RenderTexture texture, Picture picture) =>
        texture.Write(IsTopDown(texture) ? picture.UpsideDown() : picture);

    static bool IsTopDown(RenderTexture texture) =>
        texture == Platform.Current.BackBuffer && SystemInfo.graphicsUVStartsAtTop;

    public void SetUpCamera() => Add("Set up camera", builder => builder.AllowGlobalStateModification(true), commands =>
    {
        commands.SetViewProjectionMatrices(data.GetViewMatrix(), data.GetProjectionMatrix());
        float scale = Math.Min(1, data.cameraTargetDescriptor.width / data.pixelRect.width);
        commands.SetGlobalVector(MipBiasId, new(MathF.Log2(scale), scale, 0, 0));
        return () => { };
    });

    public void DrawOpaque() => DrawScene("Opaque", (draw, color, depth) =>
    {
        Matrix4x4 toClip = GL.GetGPUProjectionMatrix(draw.Projection, true) * draw.View;
        _hits = [.. RaysOf(draw).Select(ray => pipeline.Scene.Opaque(draw.Camera, ray))];
        for (int index = 0; index < _hits.Length; index++)
        {
            float z = toClip.MultiplyPoint(_hits[index].GetValueOrDefault().Position).z;
            z = Platform.Current.IsOpenGL ? z / 2 + 0.5f : z;
            if (_hits[index] is { } hit
                && (SystemInfo.usesReversedZBuffer ? z >= depth.Texels[index].r : z <= depth.Texels[index].r))
            {
                (color.Texels[index], depth.Texels[index].r) = (hit.Color, z);
            }
        }
    });

    public void DrawTransparent() => DrawScene("Transparent", (draw, color, _) =>
        RaysOf(draw).Zip(color.Texels, (ray, behind) => pipeline.Scene.Transparent(draw.Camera, ray, behind)).ToArray()
            .CopyTo(color.Texels, 0));

    public void CopyDepth()
    {
        (TextureHandle from, TextureHandle to) = (resources.cameraDepth, resources.cameraDepthTexture);
        Add("Copy depth", builder =>
        {
            builder.SetRenderAttachment(to, 0, AccessFlags.WriteAll);
            builder.UseTexture(from, AccessFlags.None); // URP has a shader for each number of samples
        }, _ => Later(from, to, (source, target) => target.Write(source.Read())));
    }

    /// <summary>This frame's position less the last frame's, in uv.</summary>
    public void DrawMotion()
    {
        TextureHandle handle = resources.motionVectorColor;
        (Matrix4x4 current, Matrix4x4 previous) = data.Additional.MotionMatrices.Value;
        Color MotionOf(Hit? seen)
        {
            Vector3 move = seen is { } hit
                ? current.MultiplyPoint(hit.Position) - previous.MultiplyPoint(hit.PreviousPosition)
                : default;
            return new(move.x / 2, (SystemInfo.graphicsUVStartsAtTop ? -move.y : move.y) / 2, 0);
        }
        Add("Motion vectors", builder => builder.SetRenderAttachment(handle, 0, AccessFlags.WriteAll),
            _ => Later(handle, handle, (_, target) => target.Write(
                Picture.Of(target.width, target.height, (x, y) => MotionOf(_hits[y * target.width + x])))));
    }

    /// <summary>Bilinear. Of the camera's target it fills the viewport alone.</summary>
    public void Blit(string name, TextureHandle from, TextureHandle to, Func<Color, Color> grade = null)
    {
        TextureDesc whole = to.Resource.Desc;
        Rect area = to.Resource.IsCameraTarget ? data.pixelRect : new(0, 0, whole.width, whole.height);
        bool encodes = to.Resource.IsScreen && Platform.Current.BackBufferLacksSrgb;
        Add(name, builder =>
        {
            builder.UseTexture(from);
            builder.SetRenderAttachment(to, 0);
        }, _ => Later(from, to, (source, target) =>
        {
            Picture picture = Read(source).Resized((int)area.width, (int)area.height), before = Read(target);
            picture = grade == null ? picture : picture.Map(grade);
            picture = encodes ? picture.Map(EncodeSrgb) : picture;
            Write(target, Picture.Of(before.Width, before.Height, (x, y) =>
                x >= area.x && x < area.xMax && y >= area.y && y < area.yMax ? picture[x - (int)area.x, y - (int)area.y]
                    : before[x, y]));
        }));
    }

    public void DrawOverlayUi()
    {
        TextureHandle handle = resources.activeColorTexture;
        Add("Overlay UI", AttachActive, _ => Later(handle, handle, (_, target) =>
        {
            Picture behind = Read(target);
            Write(target,
                Picture.Of(behind.Width, behind.Height, (x, y) => pipeline.Scene.OverlayUi(x, y, behind[x, y])));
        }));
    }

    static Ray[] RaysOf(SceneDraw draw) => Ray.ThroughPixels(draw.View, draw.Projection, draw.Width, draw.Height);

    void AttachActive(IRasterRenderGraphBuilder builder)
    {
        builder.SetRenderAttachment(resources.activeColorTexture, 0);
        builder.SetRenderAttachmentDepth(resources.activeDepthTexture, AccessFlags.ReadWrite);
    }

    void DrawScene(string name, Action<SceneDraw, Picture, Picture> paint)
    {
        (TextureHandle colorHandle, TextureHandle depthHandle) =
            (resources.activeColorTexture, resources.activeDepthTexture);
        Add(name, AttachActive, commands =>
        {
            TextureDesc size = colorHandle.Resource.Desc;
            var draw = new SceneDraw(data.camera, commands.Matrices.View, commands.Matrices.Projection, size.width,
                size.height, (float[])commands.Globals[MipBiasId],
                data.ScalesInHardware || data.camera.allowDynamicResolution);
            pipeline.Log.Add(draw);
            return Later(colorHandle, depthHandle, (colorTexture, depthTexture) =>
            {
                (Picture color, Picture depth) = (Read(colorTexture), depthTexture.Read());
                paint(draw, color, depth);
                Write(colorTexture, color);
                depthTexture.Write(depth);
            });
        });
    }

    // Handles resolve only while their pass runs, which is before its work does.
    static Action Later(RenderTexture first, RenderTexture second, Action<RenderTexture, RenderTexture> work) =>
        () => work(first, second);

    void Add(string name, Action<IRasterRenderGraphBuilder> declare, Func<CommandBuffer, Action> record)
    {
        using var builder = pipeline.Graph.AddRasterRenderPass(name, out NoData _);
        declare(builder);
        builder.AllowPassCulling(false); // as URP's publish what they make as global textures
        builder.SetRenderFunc<NoData>((_, context) =>
        {
            using var scope = Heap.Engine();
            Action work = record(context.cmd.Wrapped);
            context.cmd.Wrapped.Add(Drawing.IsDry ? () => { } : work);
        });
    }
}
