package coptcluster.run;

import com.google.protobuf.ByteString;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.PayloadWriter;
import coptcluster.protocol.Wire;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An event and as much of its arrays as has arrived. It outlasts a link. */
final class ArrivingEvent implements AutoCloseable {
  private final Wire.JobEvent event;
  private final PayloadWriter writer;
  private long received;

  /** Counts across fresh starts, since bytes that come again are no news. */
  private long mostReceived;

  private @Nullable IOException failure;

  private ArrivingEvent(Wire.JobEvent event, PayloadWriter writer, long mostReceived) {
    this.event = event;
    this.writer = writer;
    this.mostReceived = mostReceived;
  }

  /**
   * What takes this event's data: {@code cut} if the event goes on from it, which is else closed.
   */
  static ArrivingEvent of(Wire.JobEvent event, @Nullable ArrivingEvent cut, JobSink sink) {
    long mostReceived = 0;
    if (cut != null && cut.event.getSequence() == event.getSequence()) {
      if (event.getDataOffset() > 0
          && event.getDataOffset() == cut.received
          && event.getDataSize() == cut.event.getDataSize()) {
        return cut;
      }
      mostReceived = cut.mostReceived;
    }
    if (cut != null) {
      cut.close();
    }
    if (event.getDataOffset() != 0 || event.getDataSize() < 0) {
      throw new Refusal(
          ErrorCode.PROTOCOL, "the server sent data that fits nothing that came before");
    }
    return new ArrivingEvent(event, sink.writer(event.getDataSize()), mostReceived);
  }

  /**
   * Returns whether this is more than had ever arrived. After a failure, the rest is only counted.
   */
  boolean add(ByteString part) {
    if (part.size() > event.getDataSize() - received) {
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

  boolean isWhole() {
    return received == event.getDataSize();
  }

  /** The arrays, which the caller closes, or why the writer did not take them. */
  Payload arrays() throws IOException {
    if (failure != null) {
      throw failure;
    }
    return writer.finish();
  }

  Wire.JobEvent event() {
    return event;
  }

  long received() {
    return received;
  }

  @Override
  public void close() {
    writer.close();
  }
}
