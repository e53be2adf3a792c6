// Checked against UnityCsReference 6000.0 to 6000.7, Runtime/Export/Math and Runtime/Export/Geometry.
using System;
using System.Runtime.CompilerServices;
using Numerics = System.Numerics;

namespace UnityEngine;

public struct Vector2(float x, float y)
{
    public float x = x, y = y;

    public static Vector2 zero => default;
    public static Vector2 one => new(1, 1);

    public static Vector2 operator +(Vector2 a, Vector2 b) => new(a.x + b.x, a.y + b.y);
    public static Vector2 operator -(Vector2 a, Vector2 b) => new(a.x - b.x, a.y - b.y);
    public static Vector2 operator -(Vector2 a) => a * -1;
    public static Vector2 operator *(Vector2 a, float d) => new(a.x * d, a.y * d);

    public override readonly string ToString() => $"({x}, {y})";
}

public record struct Vector2Int(int x, int y)
{
    public static Vector2Int zero => default;
}

public struct Vector3(float x, float y, float z)
{
    public float x = x, y = y, z = z;

    public static Vector3 zero => default;
    public static Vector3 one => new(1, 1, 1);

    public static Vector3 operator +(Vector3 a, Vector3 b) => new(a.x + b.x, a.y + b.y, a.z + b.z);
    public static Vector3 operator -(Vector3 a, Vector3 b) => new(a.x - b.x, a.y - b.y, a.z - b.z);
    public static Vector3 operator *(Vector3 a, float d) => new(a.x * d, a.y * d, a.z * d);
}

public struct Vector4(float x, float y, float z, float w)
{
    public float x = x, y = y, z = z, w = w;

    public static Vector4 operator +(Vector4 a, Vector4 b) => new(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    public static Vector4 operator -(Vector4 a, Vector4 b) => a + b * -1;
    public static Vector4 operator *(Vector4 a, float d) => new(a.x * d, a.y * d, a.z * d, a.w * d);
    public static Vector4 operator *(float d, Vector4 a) => a * d;
    public static float Dot(Vector4 a, Vector4 b) => a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

public struct Color(float r, float g, float b, float a)
{
    public float r = r, g = g, b = b, a = a;

    public Color(float r, float g, float b) : this(r, g, b, 1) { }

    public static Color clear => default;
    public static Color black => new(0, 0, 0);
    public static Color white => new(1, 1, 1);

    public static Color operator +(Color a, Color b) => new(a.r + b.r, a.g + b.g, a.b + b.b, a.a + b.a);
    public static Color operator *(Color a, float b) => new(a.r * b, a.g * b, a.b * b, a.a * b);
    public static Color Lerp(Color a, Color b, float t) => a * (1 - t) + b * t;
}

public record struct Rect(float x, float y, float width, float height)
{
    public readonly float xMax => x + width;
    public readonly float yMax => y + height;
}

/// <summary>mRC is row R of column C, and columns lie one after another.</summary>
public struct Matrix4x4 : IEquatable<Matrix4x4>
{
    public float m00, m10, m20, m30, m01, m11, m21, m31, m02, m12, m22, m32, m03, m13, m23, m33;

    public static Matrix4x4 identity => From(Numerics.Matrix4x4.Identity);
    public readonly Matrix4x4 inverse => Numerics.Matrix4x4.Invert(Transposed, out var result) ? From(result) : default;

    // The same bytes are the transpose to System.Numerics, which multiplies row vectors.
    readonly Numerics.Matrix4x4 Transposed => Unsafe.BitCast<Matrix4x4, Numerics.Matrix4x4>(this);
    static Matrix4x4 From(Numerics.Matrix4x4 transposed) => Unsafe.BitCast<Numerics.Matrix4x4, Matrix4x4>(transposed);

    public float this[int row, int column]
    {
        readonly get => Transposed[column, row];
        set => Unsafe.Add(ref m00, 4 * column + row) = value;
    }

    public float this[int index]
    {
        readonly get => this[index % 4, index / 4];
        set => this[index % 4, index / 4] = value;
    }

    public readonly Vector4 GetRow(int index) => new(this[index, 0], this[index, 1], this[index, 2], this[index, 3]);

    public static Matrix4x4 operator *(Matrix4x4 lhs, Matrix4x4 rhs) => From(rhs.Transposed * lhs.Transposed);
    public static Matrix4x4 Translate(Vector3 vector) =>
        From(Numerics.Matrix4x4.CreateTranslation(vector.x, vector.y, vector.z));
    public static Matrix4x4 Scale(Vector3 vector) => From(Numerics.Matrix4x4.CreateScale(vector.x, vector.y, vector.z));

    public static Matrix4x4 Perspective(float fov, float aspect, float zNear, float zFar)
    {
        float cotangent = 1 / MathF.Tan(fov * MathF.PI / 360);
        return new()
        {
            m00 = cotangent / aspect,
            m11 = cotangent,
            m22 = (zFar + zNear) / (zNear - zFar),
            m23 = 2 * zFar * zNear / (zNear - zFar),
            m32 = -1,
        };
    }

    public readonly Vector3 MultiplyPoint(Vector3 point)
    {
        var clip = Numerics.Vector4.Transform(new Numerics.Vector3(point.x, point.y, point.z), Transposed);
        return new Vector3(clip.X, clip.Y, clip.Z) * (1 / clip.W);
    }

    // Unity's == allows each column a distance of 1e-5. Its Equals is exact.
    public static bool operator ==(Matrix4x4 lhs, Matrix4x4 rhs)
    {
        var difference = lhs.Transposed - rhs.Transposed;
        return MathF.Max(MathF.Max(difference.X.Length(), difference.Y.Length()),
            MathF.Max(difference.Z.Length(), difference.W.Length())) < 1e-5f;
    }

    public static bool operator !=(Matrix4x4 lhs, Matrix4x4 rhs) => !(lhs == rhs);
    public readonly bool Equals(Matrix4x4 other) => Transposed.Equals(other.Transposed);
    public override readonly bool Equals(object other) => other is Matrix4x4 matrix && Equals(matrix);
    public override readonly int GetHashCode() => Transposed.GetHashCode();
}

public struct Mathf
{
    public static float Min(float a, float b) => a < b ? a : b;
    public static float Max(float a, float b) => a > b ? a : b;
    public static int Min(int a, int b) => Math.Min(a, b);
    public static int Max(int a, int b) => Math.Max(a, b);
    public static float Clamp(float value, float min, float max) => value < min ? min : value > max ? max : value;
    public static int Clamp(int value, int min, int max) => value < min ? min : value > max ? max : value;
    public static float Clamp01(float value) => Clamp(value, 0f, 1f);
    public static float Pow(float f, float p) => MathF.Pow(f, p);
}
