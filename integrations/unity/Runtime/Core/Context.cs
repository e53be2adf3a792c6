using System;
using System.Numerics;

namespace Vernier.Core
{
    /// <summary>
    /// One camera's history. It turns each frame into draws, the images that they need, and their constants, and
    /// allocates nothing to do so.
    /// </summary>
    public sealed class Context
    {
        private readonly OwnImages images;
        private readonly CameraTrack camera = new CameraTrack();
        private readonly Constants constants = new Constants();
        private readonly Pass[] allPasses;
        private readonly Pass[] passes;
        private CheckedFrame last;

        public Context(Technique technique)
        {
            Technique = technique ?? throw new ArgumentNullException(nameof(technique));
            images = new OwnImages(technique);
            passes = new Pass[technique.Passes.Length];
            allPasses = new Pass[passes.Length];
            for (int index = 0; index < passes.Length; index++)
            {
                allPasses[index] = new Pass(technique.Passes[index], index);
            }
        }

        public Technique Technique { get; }
        public Form Form => new Form(last.Flags, last.Reset);
        /// <summary>A bit for each of <see cref="Shaders.KeywordNames"/> that must be on.</summary>
        public uint Keywords { get; private set; }
        /// <summary>For <see cref="Shaders.ConstantsName"/>, in every pass.</summary>
        public ReadOnlySpan<float> Constants => constants.Values;
        public int PassCount { get; private set; }
        /// <summary>It counts the host's too.</summary>
        public int ImageCount => images.Count;

        public Pass PassAt(int index) => passes[index];
        /// <summary>From <see cref="ImageId.Own"/> on.</summary>
        public Image ImageAt(int number) => images[number];

        /// <summary>
        /// Plans the next frame, and takes it that the host draws it. If one is dropped, reset the next.
        /// </summary>
        /// <returns>Null, or else a sentence that says what is wrong; then nothing has changed.</returns>
        public string Plan(in Frame frame)
        {
            string fault = CheckedFrame.Read(Technique, frame, out CheckedFrame next);
            if (fault != null)
            {
                return fault;
            }
            next.Reset = frame.Reset || !next.Continues(last) || !images.HasHistoryFor(next.Flags);
            if (Technique.Temporal && !camera.Follow(frame, MayBeStill(frame), ref next))
            {
                return "The camera's view or projection matrix is not finite, or cannot be inverted.";
            }
            Describe(ref next);
            return null;
        }

        /// <summary>
        /// Plans a tiny frame in one of the forms that frames with these options, sharpness and exposure can take as
        /// the camera and the render size change. Drawing each makes the driver compile it. The history is lost.
        /// </summary>
        /// <param name="frame">Its sizes and its camera are ignored.</param>
        /// <param name="step">Counts up from 0.</param>
        /// <returns>False once there are no more.</returns>
        public bool PlanWarmUp(in Frame frame, int step)
        {
            const int Side = 8;
            Frame tiny = frame;
            tiny.Jitter = Vector2.Zero;
            tiny.DisplaySize = tiny.RenderSize = new Size(Side, Side);
            Flags native = CheckedFrame.FlagsOf(Technique, tiny);
            tiny.RenderSize = new Size(Side / 2, Side / 2);
            int sizes = CheckedFrame.FlagsOf(Technique, tiny) == native ? 1 : 2;
            if (step >= sizes * (MayBeStill(frame) ? 2 : 1))
            {
                return false;
            }
            tiny.RenderSize = step % sizes == 0 ? tiny.RenderSize : tiny.DisplaySize;
            if (CheckedFrame.Read(Technique, tiny, out CheckedFrame next) != null)
            {
                return false;
            }
            next.Flags |= Flags.StillCamera.If(step >= sizes);
            next.Reset = true;
            Describe(ref next);
            last.DisplaySize = default;
            return true;
        }

        private bool MayBeStill(in Frame frame) =>
            Technique.HasStillCameraForm && !frame.Options.NeverStill && !frame.Options.MotionImage;

        private void Describe(ref CheckedFrame next)
        {
            next.Follow(next.Reset ? next : last);
            last = next;
            images.Advance(next);
            PassCount = 0;
            for (int index = 0; index < allPasses.Length; index++)
            {
                if (Technique.Passes[index].When.Holds(next.Flags))
                {
                    allPasses[index].Bind(next.Flags, images, next.DisplaySize);
                    passes[PassCount++] = allPasses[index];
                }
            }
            Keywords = 0;
            for (int bit = 0; bit < Shaders.KeywordRules.Length; bit++)
            {
                Keywords |= Shaders.KeywordRules[bit].Holds(next.Flags) ? 1u << bit : 0;
            }
            constants.Clear();
            constants.Set(Technique.FlipAt, next.FlipOutput);
            Technique.Planner(next, constants);
        }
    }
}
