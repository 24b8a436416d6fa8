package coptcluster.protocol;

import com.google.protobuf.ByteString;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.PayloadWriter;
import java.io.IOException;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** One payload as it arrives in parts, over any number of links. */
public final class IncomingBytes implements AutoCloseable {
  private final LongFunction<PayloadWriter> writers;
  private PayloadWriter writer = PayloadWriter.inMemory(0);
  private long size;
  private long received;

  /** A server may begin again at 0. What it then repeats is no news. */
  private long mostReceived;

  private @Nullable IOException failure;

  /** {@code writers} gives what takes a payload of a size. */
  public IncomingBytes(LongFunction<PayloadWriter> writers) {
    this.writers = writers;
  }

  /** Takes the server's word on where the next part belongs, and on the size of the whole. */
  public void goOnAt(long offset, long wholeSize) {
    if (wholeSize < 0 || (offset != 0 && (offset != received || wholeSize != size))) {
      throw new Refusal(ErrorCode.PROTOCOL, "the server left out data that has not arrived");
    } else if (offset == 0) {
      writer.close();
      writer = writers.apply(wholeSize);
      size = wholeSize;
      received = 0;
      failure = null;
    }
  }

  /**
   * Returns whether this is more than had ever arrived. After a failure, the rest is only counted.
   */
  public boolean add(ByteString part) {
    if (part.size() > size - received) {
      throw new Refusal(ErrorCode.PROTOCOL, "the server sent more data than it announced");
    }
    try {
      if (failure == null) {
        writer.write(part.asReadOnlyByteBuffer());
      }
    } catch (IOException e) {
      failure = e;
      writer.close();
    }
    received += part.size();
    boolean further = received > mostReceived;
    mostReceived = Math.max(mostReceived, received);
    return further;
  }

  public long received() {
    return received;
  }

  public boolean isWhole() {
    return received == size;
  }

  /** The whole, which the caller closes, or why the writer did not take it. */
  public Payload finish() throws IOException {
    if (!isWhole()) {
      throw new Refusal(ErrorCode.PROTOCOL, "the server sent less data than it announced");
    } else if (failure != null) {
      throw failure;
    }
    return writer.finish();
  }

  @Override
  public void close() {
    writer.close();
  }
}
