package coptcluster.batch;

import coptcluster.model.packed.Payload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** The bytes of several payloads, one after another. It owns none of them. */
record JoinedPayload(List<Payload> parts) implements Payload {
  @Override
  public long size() {
    return parts.stream().mapToLong(Payload::size).sum();
  }

  @Override
  public void read(long offset, ByteBuffer target) throws IOException {
    long skip = offset;
    for (Payload part : parts) {
      int length = (int) Math.max(0, Math.min(target.remaining(), part.size() - skip));
      if (length > 0) {
        target.put(part.copy(skip, length));
      }
      skip = Math.max(0, skip - part.size());
    }
  }
}
