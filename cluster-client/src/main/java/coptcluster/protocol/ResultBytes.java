package coptcluster.protocol;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.BundleReader;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.PayloadWriter;
import java.io.IOException;
import java.io.UncheckedIOException;

/** How a client takes the arrays of a result or a solution: on the heap. */
public final class ResultBytes {
  private ResultBytes() {}

  public static PayloadWriter writer(long size) {
    if (size < 0 || size > Integer.MAX_VALUE - 8) {
      throw new Refusal(ErrorCode.LIMIT_EXCEEDED, "the result is larger than 2 GB");
    }
    return PayloadWriter.inMemory((int) size);
  }

  /** The arrays in what such a writer has collected. */
  public static Bundle arrays(Payload bytes) {
    try {
      return bytes.size() == 0 ? Bundle.EMPTY : BundleReader.read(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
