using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using StandIn;
using UnityEngine;
using UnityEngine.Rendering.Universal;

namespace Vernier.Tests;

/// <summary>
/// A backdrop and a nearer card, past which cameras slide. Nothing in it is symmetric. Lengths are in metres.
/// </summary>
sealed class TestScene : IScene
{
    const float BackdropZ = 12, CardZ = 5, HeldZ = 2;
    const int UiSide = 8;

    // Many tests play the same sequence.
    static readonly Dictionary<(Matrix4x4, Matrix4x4, int, Vector3, int), Picture> Truths = [];

    List<Camera> _overlays = [];
    int _frame;
    Vector3 _eye, _card = new(1, 0.7f, CardZ);

    /// <summary>For each frame.</summary>
    public Vector3 CameraVelocity = new(0.07f, 0.045f, 0.02f), CardVelocity;

    /// <summary>Whether a transparent glow sweeps across, which depth and motion do not describe.</summary>
    public bool HasGlow;
    public bool HasUi;

    /// <summary>
    /// What overlay cameras see lies at this distance: stripes about a pixel wide, in the lower left.
    /// </summary>
    public float OverlayZ = HeldZ;

    public void Advance(List<Camera> cameras)
    {
        _overlays = cameras.FindAll(each =>
            each.GetComponent<UniversalAdditionalCameraData>()?.renderType == CameraRenderType.Overlay);
        _frame++;
        _eye += CameraVelocity;
        _card += CardVelocity;
        for (int index = 0; index < cameras.Count; index++)
        {
            Vector3 eye = IsOverlay(cameras[index]) ? default : _eye + new Vector3(-1.5f, 0.5f, 0) * index;
            cameras[index].worldToCameraMatrix = Matrix4x4.Scale(new(1, 1, -1)) * Matrix4x4.Translate(eye * -1);
        }
    }

    public Hit? Opaque(Camera camera, Ray ray) => IsOverlay(camera) ? Held(ray) : Scenery(ray);

    public Hit Scenery(Ray ray)
    {
        Vector3 point = At(ray, CardZ), onCard = point - _card;
        if (MathF.Abs(onCard.x) < 1.3f && MathF.Abs(onCard.y) < 0.9f)
        {
            return new(point, point - CardVelocity,
                Tiles(onCard * 2.4f, new(1.6f, 0.2f, 0.1f), new(0.3f, 0.05f, 0.02f)));
        }
        point = At(ray, BackdropZ);
        float sky = Math.Clamp(0.5f + point.y / 16, 0, 1);
        return new(point, point,
            Tiles(point, new(0.9f - 0.7f * sky, 0.8f, 0.1f + 1.4f * sky), new(0.04f, 0.1f, 0.08f, 0.25f)));
    }

    public Color Transparent(Camera camera, Ray ray, Color behind) =>
        HasGlow && !IsOverlay(camera) && MathF.Abs(At(ray, CardZ - 1).x + 2.5f - 0.3f * _frame) < 0.5f
            ? Color.Lerp(behind, new(2, 2, 0.5f), 0.5f)
            : behind;

    public Color OverlayUi(int x, int y, Color behind) =>
        HasUi && x < UiSide && y < UiSide ? (x + y) % 2 == 0 ? Color.white : Color.black : behind;

    /// <summary>The scenery through an unjittered camera, with 3x3 samples to a pixel.</summary>
    public Picture Truth(Camera camera) => CollectionsMarshal.GetValueRefOrAddDefault(Truths,
        (camera.projectionMatrix, camera.worldToCameraMatrix, camera.pixelWidth, _card, HasGlow ? _frame : 0),
        out _) ??= Trace(camera);

    public Hit? Held(Ray ray)
    {
        Vector3 point = At(ray, OverlayZ), direction = point * (1 / OverlayZ);
        return direction is { x: > -0.7f and < 0.3f, y: > -0.4f and < 0.1f }
            ? new(point, point, MathF.Sin(direction.x * 150) > 0 ? new(0.8f, 0.8f, 0.8f) : new(0, 0, 0.1f))
            : null;
    }

    Picture Trace(Camera camera)
    {
        const int Side = 3;
        int width = camera.pixelWidth * Side;
        Ray[] rays =
            Ray.ThroughPixels(camera.worldToCameraMatrix, camera.projectionMatrix, width, camera.pixelHeight * Side);
        return Picture.Of(camera.pixelWidth, camera.pixelHeight, (x, y) =>
        {
            Color sum = default;
            for (int sample = 0; sample < Side * Side; sample++)
            {
                Ray ray = rays[(y * Side + sample / Side) * width + x * Side + sample % Side];
                sum += Transparent(camera, ray, Scenery(ray).Color);
            }
            return sum * (1f / (Side * Side));
        });
    }

    bool IsOverlay(Camera camera) => _overlays.Contains(camera);

    static Vector3 At(Ray ray, float z) => ray.Origin + ray.Direction * ((z - ray.Origin.z) / ray.Direction.z);

    // Slanted, and a few render pixels wide, so that only well-placed samples of many frames give their edges.
    static Color Tiles(Vector3 point, Color light, Color dark) =>
        MathF.Sin(2.1f * point.x + 0.6f * point.y) * MathF.Sin(1.7f * point.y - 0.45f * point.x) > 0 ? light : dark;
}
