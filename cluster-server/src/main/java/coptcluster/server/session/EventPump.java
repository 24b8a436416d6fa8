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
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Sends one job's events and questions to one client, no faster than it reads. It lives on that
 * event loop.
 */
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

  /** An event or a question, with a hold on the bundle that goes with it. */
  private record Parcel(Wire.Frame head, @Nullable Payload data) {
    long size() {
      return data == null ? 0 : data.size();
    }

    Wire.Frame firstFrame(long offset, ByteString chunk) {
      if (size() == 0) {
        return head;
      }
      Wire.Frame.Builder frame = head.toBuilder();
      if (head.hasJobEvent()) {
        frame.setJobEvent(
            head.getJobEvent().toBuilder()
                .setDataSize(size())
                .setDataOffset(offset)
                .setData(chunk));
      } else {
        frame.setCallbackQuestion(
            head.getCallbackQuestion().toBuilder().setDataSize(size()).setData(chunk));
      }
      return frame.build();
    }

    void release() {
      if (data != null) {
        data.close();
      }
    }
  }

  private static final long ANNOUNCEMENT_MILLIS = 10;

  private final Peer peer;
  private final long requestId;
  private final JobEvents events;
  private final @Nullable Questions questions;
  private final Start start;
  private final Executor blocking;
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private final Runnable wake = this::wake;
  private long lastSent;
  private long lastQuestion;
  private @Nullable Parcel current;
  private long offset;
  private boolean begun;
  private boolean sentAny;
  private @Nullable Future<?> announcing;
  private boolean readingDisk;
  private boolean sentResult;
  private boolean closed;

  EventPump(
      Peer peer,
      long requestId,
      JobEvents events,
      @Nullable Questions questions,
      Start start,
      Executor blocking) {
    this.peer = peer;
    this.requestId = requestId;
    this.events = events;
    this.lastSent = start.afterSequence();
    this.start = start;
    this.blocking = blocking;
    this.questions = questions;
    events.subscribe(wake);
    if (questions != null) {
      questions.subscribe(wake);
    }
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

  /** Announces the job. That waits a moment for its events, so a short job takes one packet. */
  void start(Wire.Frame announcement) {
    peer.write(announcement);
    announcing = peer.schedule(peer::flush, ANNOUNCEMENT_MILLIS);
    pump();
  }

  void pump() {
    while (!closed && !readingDisk && peer.isWritable()) {
      if (current == null) {
        current = next();
        begun = false;
      }
      if (current == null) {
        break;
      }
      Payload data = current.data();
      if (data == null) {
        send(current, ByteString.EMPTY);
      } else if (data.file().isEmpty()) {
        send(current, chunk(data, offset));
      } else {
        readFromDisk(current, data.retain());
      }
    }
    if (announcing != null && !sentAny) {
      return;
    } else if (announcing != null) {
      announcing.cancel(false);
      announcing = null;
    }
    peer.flush();
  }

  private @Nullable Parcel next() {
    offset = 0;
    // Looked up first, so that all events from before the question are found, and go before it.
    Questions.Question question = questions == null ? null : questions.after(lastQuestion);
    JobEvents.Entry entry = events.after(lastSent);
    if (entry != null) {
      if (question != null) {
        question.data().close();
      }
      return parcel(entry);
    } else if (question == null) {
      return null;
    }
    lastQuestion = question.head().getNumber();
    return new Parcel(
        Messages.frame(requestId).setCallbackQuestion(question.head()).build(), question.data());
  }

  private Parcel parcel(JobEvents.Entry entry) {
    lastSent = entry.event().getSequence();
    Wire.Frame head = Messages.frame(requestId).setJobEvent(entry.event()).build();
    Payload data = entry.data();
    if (data == null || (entry.event().hasIncumbent() && !start.sendIncumbents())) {
      entry.release();
      return new Parcel(head, null);
    }
    offset = bytesAtClient(entry.event(), data);
    return new Parcel(head, data);
  }

  private long bytesAtClient(Wire.JobEvent event, Payload data) {
    long bytes = event.getSequence() == start.partialSequence() ? start.partialBytes() : 0;
    return bytes > 0 && bytes < data.size() ? bytes : 0;
  }

  private void readFromDisk(Parcel parcel, Payload data) {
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
                    send(parcel, chunk);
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

  private void send(Parcel parcel, ByteString chunk) {
    Wire.Frame frame =
        begun
            ? Messages.frame(requestId).setData(Wire.Data.newBuilder().setData(chunk)).build()
            : parcel.firstFrame(offset, chunk);
    begun = true;
    sentAny = true;
    offset += chunk.size();
    // Writing can close the connection and with it this pump, so the books are done first.
    if (offset >= parcel.size()) {
      parcel.release();
      current = null;
      Wire.JobEvent event = parcel.head().getJobEvent();
      if (event.hasResult() || event.hasFailure()) {
        sentResult = true;
        close();
      }
    }
    peer.write(frame);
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
    if (questions != null) {
      questions.unsubscribe(wake);
    }
    if (current != null) {
      current.release();
      current = null;
    }
  }
}
