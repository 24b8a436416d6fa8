package coptcluster.model.packed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/** Reads an array of names in their order, holding only one of them on the heap. */
public final class NameReader {
  private final ByteBuffer array;
  private int start;

  public NameReader(ByteBuffer array) {
    this.array = array;
  }

  /** The next name. It is empty once the array has no more. */
  public String next() {
    int end = start;
    while (end < array.limit() && array.get(end) != 0) {
      end++;
    }
    byte[] bytes = new byte[end - start];
    array.get(start, bytes);
    start = Math.min(end + 1, array.limit());
    return new String(bytes, UTF_8);
  }
}
