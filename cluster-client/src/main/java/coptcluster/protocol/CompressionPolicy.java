package coptcluster.protocol;

/**
 * Decides for one sender whether its link is slow enough for compression to gain. Waiting for the
 * link earns credit, and compressing spends it. So a sender that never waits never compresses, and
 * one whose link has become fast soon stops. For one thread at a time.
 */
public final class CompressionPolicy {
  /** What a byte takes at 500 Mbit/s, which is about as fast as one core compresses. */
  private static final long FAST_NANOS_PER_BYTE = 16;

  /**
   * Also the most debt. The system wakes a writer only when much of its buffer is free, so credit
   * must last from one wait to the next, and debt must outweigh a fast receiver's short stalls.
   */
  private static final long MAX_CREDIT_NANOS = 250_000_000;

  private static final int MAX_SKIPPED_FRAMES = 8;

  private long creditNanos;
  private int lastSkip;
  private int framesToSkip;

  /** Asked once for each frame that could be compressed. */
  public boolean triesNext() {
    if (framesToSkip > 0) {
      framesToSkip--;
      return false;
    }
    return creditNanos > 0;
  }

  /** A frame took this long to compress. If it did not shrink, the next few will hardly do so. */
  public void tried(long nanos, boolean shrank) {
    // At half price, since the link goes on sending from the system's buffer meanwhile.
    earn(-(nanos / 2));
    lastSkip = shrank ? 0 : Math.min(Math.max(1, 2 * lastSkip), MAX_SKIPPED_FRAMES);
    framesToSkip = lastSkip;
  }

  /** The system has taken these bytes, compressed or not, after so long a wait. */
  public void sent(long wireBytes, long waitedNanos) {
    earn(waitedNanos - wireBytes * FAST_NANOS_PER_BYTE);
  }

  private void earn(long nanos) {
    creditNanos = Math.max(-MAX_CREDIT_NANOS, Math.min(creditNanos + nanos, MAX_CREDIT_NANOS));
  }
}
