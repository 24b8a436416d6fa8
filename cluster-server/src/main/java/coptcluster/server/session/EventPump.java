package coptcluster.server.session;

import com.google.protobuf.ByteString;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Payload;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.server.network.Peer;
import coptcluster.settings.Failures;
import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Sends one job's events to one client, no faster than it reads. It lives on that event loop. */
final class EventPump {
  /** What a client has of the events already, and whether it wants incumbents' solutions. */
  record Start(
      long afterSequence, long partialSequence, long partialBytes, boolean sendIncumbents) {
    static Start of(Wire.Solve solve) {
      return new Start(
          solve.getAfterSequence(),
          solve.getPartialSequence(),
          solve.getPartialBytes(),
          solve.getSendIncumbents());
    }

    static Start of(Wire.Attach attach) {
      return new Start(
          attach.getAfterSequence(), attach.getPartialSequence(), attach.getPartialBytes(), false);
    }
  }

  private final Peer peer;
  private final long requestId;
  private final JobEvents events;
  private final Start start;
  private final Executor blocking;
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private final Runnable wake = this::wake;
  private long lastSent;
  private JobEvents.@Nullable Entry current;
  private long offset;
  private boolean begun;
  private boolean readingDisk;
  private boolean sentResult;
  private boolean closed;

  EventPump(Peer peer, long requestId, JobEvents events, Start start, Executor blocking) {
    this.peer = peer;
    this.requestId = requestId;
    this.events = events;
    this.lastSent = start.afterSequence();
    this.start = start;
    this.blocking = blocking;
    events.subscribe(wake);
  }

  private void wake() {
    if (!scheduled.getAndSet(true)) {
      peer.execute(
          () -> {
            scheduled.set(false);
            pump();
          });
    }
  }

  void pump() {
    while (!closed && !readingDisk && peer.isWritable()) {
      if (current == null) {
        current = events.after(lastSent);
        begun = false;
      }
      if (current == null) {
        break;
      }
      Payload data =
          start.sendIncumbents() || !current.event().hasIncumbent() ? current.data() : null;
      if (!begun) {
        offset = data == null ? 0 : bytesAtClient(current.event(), data);
      }
      if (data == null) {
        send(current, ByteString.EMPTY, 0);
      } else if (data.file().isEmpty()) {
        send(current, chunk(data, offset), data.size());
      } else {
        readFromDisk(current, data.retain());
      }
    }
    peer.flush();
  }

  private long bytesAtClient(Wire.JobEvent event, Payload data) {
    long bytes = event.getSequence() == start.partialSequence() ? start.partialBytes() : 0;
    return bytes > 0 && bytes < data.size() ? bytes : 0;
  }

  private void readFromDisk(JobEvents.Entry entry, Payload data) {
    readingDisk = true;
    long from = offset;
    blocking.execute(
        () -> {
          try (data) {
            ByteString chunk = chunk(data, from);
            peer.execute(
                () -> {
                  readingDisk = false;
                  if (!closed) {
                    send(entry, chunk, data.size());
                    pump();
                  }
                });
          } catch (Refusal refusal) {
            peer.send(Messages.failure(requestId, refusal));
            peer.execute(this::close);
          }
        });
  }

  private static ByteString chunk(Payload data, long from) {
    try {
      return Messages.bytes(data, from, (int) Math.min(Protocol.CHUNK_BYTES, data.size() - from));
    } catch (IOException e) {
      throw new Refusal(
          ErrorCode.STORAGE, "the server cannot read the result back: " + Failures.describe(e), e);
    }
  }

  private void send(JobEvents.Entry entry, ByteString chunk, long size) {
    Wire.Frame.Builder frame = Messages.frame(requestId);
    if (begun) {
      frame.setData(Wire.Data.newBuilder().setData(chunk));
    } else {
      frame.setJobEvent(
          size == 0
              ? entry.event()
              : entry.event().toBuilder()
                  .setDataSize(size)
                  .setDataOffset(offset)
                  .setData(chunk)
                  .build());
    }
    begun = true;
    offset += chunk.size();
    // Writing can close the connection and with it this pump, so the books are done first.
    if (offset >= size) {
      lastSent = entry.event().getSequence();
      entry.release();
      current = null;
      if (entry.isLast()) {
        sentResult = true;
        close();
      }
    }
    peer.write(frame.build());
  }

  /**
   * The connection has ended. Unless its client closed it, what was written may not have arrived.
   */
  void onDisconnect(boolean closedByClient) {
    if (sentResult && closedByClient) {
      events.markDelivered();
    }
    close();
  }

  void close() {
    closed = true;
    events.unsubscribe(wake);
    if (current != null) {
      current.release();
      current = null;
    }
  }
}
