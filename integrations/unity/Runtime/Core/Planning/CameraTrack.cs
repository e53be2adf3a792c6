using System;
using System.Numerics;

namespace Vernier.Core
{
    // With p = (u, v, device depth, 1), the same surface was at (X . p, Y . p) / (W . p) in the last frame.
    internal struct Reprojection
    {
        public Vector4 X;
        public Vector4 Y;
        public Vector4 W;

        public static Reprojection Still =>
            new Reprojection { X = Vector4.UnitX, Y = Vector4.UnitY, W = Vector4.UnitW };
    }

    // Follows a camera from frame to frame. Its matrices are 16 doubles, row by row: far from the world's origin, the
    // large translations of two views must cancel exactly.
    internal sealed class CameraTrack
    {
        private static readonly double[] Identity = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 };
        // From clip space to (u, v, device depth, 1), each times w.
        private static readonly double[] ToStandard = { .5, 0, 0, .5, 0, .5, 0, .5, 0, 0, .5, .5, 0, 0, 0, 1 };
        private static readonly double[] ToReversed = { .5, 0, 0, .5, 0, .5, 0, .5, 0, 0, -.5, .5, 0, 0, 0, 1 };

        private readonly double[] lastView = new double[16];
        private readonly double[] lastProjection = new double[16];
        // What still frames have left out so far. The next frame that moves makes up for it.
        private readonly double[] neglected = new double[16];
        private bool hasLast;

        // Reads the frame's camera and, if its motion comes from depth, sets its reprojection or its StillCamera flag.
        // False, with nothing changed, if that needs matrices which the frame does not have.
        public bool Follow(in Frame given, bool mayBeStill, ref CheckedFrame frame)
        {
            Span<double> view = stackalloc double[16];
            Span<double> projection = stackalloc double[16];
            Span<double> toWorld = stackalloc double[16];
            Span<double> move = stackalloc double[16];
            Widen(given.View, view);
            Widen(given.Projection, projection);
            MultiplyOnLeft(given.ReversedDepth ? ToReversed : ToStandard, projection);
            bool usable = Invert(view, toWorld) && Invert(projection, move);
            bool needed = !frame.Flags.Has(Flags.MotionImage);
            if (needed && !usable)
            {
                return false;
            }

            bool continues = needed && hasLast && !frame.Reset;
            if (continues && !(view.SequenceEqual(lastView) && projection.SequenceEqual(lastProjection)))
            {
                MultiplyOnLeft(lastView, toWorld);
                MultiplyOnLeft(toWorld, move);
                MultiplyOnLeft(lastProjection, move);
            }
            else
            {
                Identity.CopyTo(move);
            }
            MultiplyOnLeft(continues ? neglected : Identity, move);

            if (needed && mayBeStill && !frame.Reset && IsNegligible(move, frame.DisplaySize))
            {
                frame.Flags |= Flags.StillCamera;
                move.CopyTo(neglected);
            }
            else
            {
                frame.Reprojection = new Reprojection { X = Row(move, 0), Y = Row(move, 1), W = Row(move, 3) };
                Identity.CopyTo(neglected, 0);
            }
            view.CopyTo(lastView);
            projection.CopyTo(lastProjection);
            hasLast = usable;
            return true;
        }

        // So small a move is all but linear, and is greatest at a corner of the view volume.
        private static bool IsNegligible(ReadOnlySpan<double> move, Size display)
        {
            for (int corner = 0; corner < 8; corner++)
            {
                int u = corner & 1, v = (corner >> 1) & 1, depth = corner >> 2;
                double w = move[12] * u + move[13] * v + move[14] * depth + move[15];
                double x = (move[0] * u + move[1] * v + move[2] * depth + move[3] - u * w) * display.Width;
                double y = (move[4] * u + move[5] * v + move[6] * depth + move[7] - v * w) * display.Height;
                if (!(Math.Sqrt(x * x + y * y) < Numbers.Camera.NegligiblePixels * w))
                {
                    return false;
                }
            }
            return true;
        }

        private static void Widen(in Matrix4x4 m, Span<double> wide)
        {
            Span<double> rows = stackalloc double[]
            {
                m.M11, m.M21, m.M31, m.M41, m.M12, m.M22, m.M32, m.M42,
                m.M13, m.M23, m.M33, m.M43, m.M14, m.M24, m.M34, m.M44,
            };
            rows.CopyTo(wide);
        }

        private static Vector4 Row(ReadOnlySpan<double> matrix, int row) => new Vector4(
            (float)matrix[4 * row], (float)matrix[4 * row + 1], (float)matrix[4 * row + 2], (float)matrix[4 * row + 3]);

        // matrix = left * matrix
        private static void MultiplyOnLeft(ReadOnlySpan<double> left, Span<double> matrix)
        {
            Span<double> product = stackalloc double[16];
            product.Clear();
            for (int i = 0; i < 16; i++)
            {
                AddRow(product, i / 4, matrix, i % 4, left[i]);
            }
            product.CopyTo(matrix);
        }

        private static void AddRow(Span<double> sum, int to, ReadOnlySpan<double> matrix, int from, double factor)
        {
            for (int column = 0; column < 4; column++)
            {
                sum[4 * to + column] += factor * matrix[4 * from + column];
            }
        }

        // By cofactors. False if the matrix is singular or not finite.
        private static bool Invert(ReadOnlySpan<double> matrix, Span<double> inverse)
        {
            for (int i = 0; i < 16; i++)
            {
                inverse[i] = Cofactor(matrix, i % 4, i / 4);
            }
            double determinant =
                matrix[0] * inverse[0] + matrix[1] * inverse[4] + matrix[2] * inverse[8] + matrix[3] * inverse[12];
            for (int i = 0; i < 16; i++)
            {
                inverse[i] /= determinant;
            }
            return double.IsNormal(determinant);
        }

        // The other rows and columns are taken in cyclic order, which for four of them leaves the usual sign.
        private static double Cofactor(ReadOnlySpan<double> matrix, int row, int column)
        {
            int first = 4 * ((row + 1) % 4), second = 4 * ((row + 2) % 4), third = 4 * ((row + 3) % 4);
            double minor = 0;
            for (int i = 0; i < 3; i++)
            {
                int a = (column + 1 + i) % 4, b = (column + 1 + (i + 1) % 3) % 4, c = (column + 1 + (i + 2) % 3) % 4;
                minor += matrix[first + a] *
                    (matrix[second + b] * matrix[third + c] - matrix[second + c] * matrix[third + b]);
            }
            return (row + column) % 2 == 0 ? minor : -minor;
        }
    }
}
