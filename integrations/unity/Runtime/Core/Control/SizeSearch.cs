using System;
using static Vernier.Core.Numbers.SizeSearch;

namespace Vernier.Core
{
    // Finds a size by trial, for times that say only whether a frame was late. It climbs until frames are, steps back,
    // and waits twice as long each time that it fails at the same size.
    internal sealed class SizeSearch
    {
        private double failedPixels;
        private long staleUntil; // frames up to this one were sized before the last retreat
        private int sinceLate = int.MaxValue;
        private int patience;
        private int wait;

        // The most to draw next; 0 until a frame has been learnt.
        public double Pixels { get; private set; }

        public void Learn(long frame, double pixels, bool late, long newestFrame)
        {
            Pixels = Pixels == 0 ? pixels : Pixels;
            if (frame <= staleUntil)
            {
                return;
            }
            if (late && sinceLate < RareLateGap)
            {
                Retreat(pixels, sinceLate == 0);
                staleUntil = newestFrame;
                sinceLate = int.MaxValue;
                return;
            }
            if (late)
            {
                sinceLate = 0;
                return;
            }
            sinceLate += sinceLate < RareLateGap ? 1 : 0;
            if (wait > 0)
            {
                wait--;
            }
            else
            {
                Pixels = Math.Clamp(Pixels * (1 + Growth), pixels, pixels * MostAhead);
            }
        }

        private void Retreat(double pixels, bool inARow)
        {
            // A size that has just been reached, and failed before, is only a little too large.
            bool justReached = Pixels < (1 + SameSize) * pixels;
            bool again = Math.Abs(pixels - failedPixels) < SameSize * pixels;
            failedPixels = pixels;
            if (inARow && !(again && justReached)) // the load has grown, by no telling how much
            {
                Pixels = pixels * LargeRetreat;
                patience = wait = 0;
            }
            else
            {
                Pixels = pixels * SmallRetreat;
                patience = wait = again ? Math.Clamp(2 * patience, FirstPatience, MostPatience) : FirstPatience;
            }
        }
    }
}
