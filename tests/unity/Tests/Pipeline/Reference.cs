using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using StandIn;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering.Universal;
using Vernier.Tests.Core;
using Object = UnityEngine.Object;

namespace Vernier.Tests;

/// <summary>
/// The picture that a native engine would get from the library, for one camera. It draws the scene again in conventions
/// of its own, and takes nothing from the package but the jitter that it measures in URP's draw.
/// </summary>
sealed class Reference(World world, Camera camera, TechniqueChoice technique, TechniqueSettings settings) : IDisposable
{
    readonly List<RenderTexture> _textures = [];
    LibraryUpscaler _upscaler, _masker;
    Matrix4x4? _lastToClip;

    public GraphicsFormat SceneFormat { get; init; } = GraphicsFormat.B10G11R11_UFloatPack32;
    public bool UpscalesAlpha { get; init; }

    /// <summary>Whether the upscaler gets the scene's own colour, and post-processing follows it.</summary>
    public bool IsBeforePostProcessing { get; init; }

    /// <summary>
    /// Whether it writes a floating-point texture, whose colours may exceed 1 even after post-processing.
    /// </summary>
    public bool KeepsRange { get => field || IsBeforePostProcessing; init; }

    /// <summary>What post-processing multiplies by.</summary>
    public float Exposure { get; init; } = 1;

    bool PostProcesses => camera.GetComponent<UniversalAdditionalCameraData>().renderPostProcessing;
    static GraphicsFormat ScreenFormat => SystemInfo.GetGraphicsFormat(DefaultFormat.LDR);
    bool IsTemporal => technique is TechniqueChoice.Quality or TechniqueChoice.Fast or TechniqueChoice.Sgsr2;
    bool HasMotionImage => IsTemporal && settings.Motion == MotionSource.MotionVectors;

    /// <summary>Call it after each of the world's frames. The result is what the screen should show.</summary>
    public Picture Next(bool isCut = false)
    {
        SceneDraw draw = world.DrawOf(camera);
        Matrix4x4 projection =
            Matrix4x4.Translate(new(0, 0, 0.5f)) * Matrix4x4.Scale(new(1, 1, -0.5f)) * camera.projectionMatrix;
        Matrix4x4 toClip = projection * draw.View, lastToClip = _lastToClip ?? toClip;
        Ray[] rays = Ray.ThroughPixels(draw.View, draw.Projection, draw.Width, draw.Height);
        Hit[] hits = [.. rays.Select(world.Scene.Scenery)];
        RenderTexture Draw(GraphicsFormat format, Func<int, Color> texel) =>
            Upload(format, Picture.Of(draw.Width, draw.Height, (x, y) => texel(y * draw.Width + x)));

        RenderTexture opaque = Draw(SceneFormat, index => hits[index].Color);
        Picture behind = opaque.Read();
        RenderTexture scene =
            Draw(SceneFormat, index => world.Scene.Transparent(camera, rays[index], behind.Texels[index]));
        RenderTexture output =
            Upload(KeepsRange ? SceneFormat : ScreenFormat, new(camera.pixelWidth, camera.pixelHeight));
        var frame = new LibraryUpscaler.Inputs
        {
            Color = (IsBeforePostProcessing || !PostProcesses ? scene
                : Upload(SceneFormat, scene.Read().ToneMapped(Exposure))).Image,
            Depth = !IsTemporal ? 0 : Draw(GraphicsFormat.R32_SFloat, index =>
                new(toClip.MultiplyPoint(hits[index].Position).z, 0, 0)).Image,
            Motion = !HasMotionImage ? 0 : Draw(GraphicsFormat.R16G16_SFloat, index =>
            {
                Vector3 move =
                    lastToClip.MultiplyPoint(hits[index].PreviousPosition) - toClip.MultiplyPoint(hits[index].Position);
                return new(move.x * draw.Width / 2, move.y * draw.Height / 2, 0);
            }).Image,
            Reactive = settings.ReactiveMask ? Mask(scene, opaque) : 0,
            Output = output.Image,
            Jitter = new(Math.Clamp(draw.Jitter().x, -0.5f, 0.5f), Math.Clamp(draw.Jitter().y, -0.5f, 0.5f)),
            Exposure = Exposure,
            Sharpness = settings.Sharpness,
            View = ByColumns(draw.View),
            Projection = ByColumns(projection),
            Reset = isCut,
        };
        (_upscaler ??= CreateUpscaler(output)).Run(frame);
        _lastToClip = toClip;
        Picture picture =
            IsBeforePostProcessing ? Upload(ScreenFormat, output.Read().ToneMapped(Exposure)).Read() : output.Read();
        _textures.ForEach(Object.Destroy);
        _textures.Clear();
        return picture;
    }

    public void Dispose()
    {
        _upscaler?.Dispose();
        _masker?.Dispose();
    }

    static System.Numerics.Matrix4x4 ByColumns(Matrix4x4 matrix) =>
        Unsafe.BitCast<Matrix4x4, System.Numerics.Matrix4x4>(matrix);

    RenderTexture Upload(GraphicsFormat format, Picture picture)
    {
        _textures.Add(new(new(picture.Width, picture.Height, format, 0)));
        _textures[^1].Write(picture);
        return _textures[^1];
    }

    LibraryUpscaler CreateUpscaler(RenderTexture output) => new(technique.ToString().ToLowerInvariant(),
        new(output.width, output.height), output.graphicsFormat, new()
        {
            ToneMapped = !KeepsRange,
            MotionImage = HasMotionImage,
            ReactiveMask = settings.ReactiveMask,
            HalfPrecision = settings.Precision == Precision.Half,
            UpscaleAlpha = UpscalesAlpha,
        }, settings.Sharpness > 0);

    nint Mask(RenderTexture scene, RenderTexture opaque)
    {
        RenderTexture mask = Upload(GraphicsFormat.R8_UNorm, new(scene.width, scene.height));
        _masker ??= new(null, new(mask.width, mask.height), mask.graphicsFormat);
        _masker.Run(
            new() { Color = scene.Image, OpaqueColor = opaque.Image, Output = mask.Image, Exposure = Exposure });
        return mask.Image;
    }
}
