package coptcluster.run;

import coptcluster.link.Exchange;
import coptcluster.link.ServerLink;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.session.ClusterSession;
import coptcluster.session.NodeSession;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One job in one server session: its uploads, and its events over any number of links. */
final class Attempt {
  private final ClusterSession session;
  private final RemoteModel model;
  private final Task task;
  private final Wire.JobOrder order;
  private final @Nullable Bundle lastSolution;
  private final boolean sendIncumbents;
  private final StopSignal stop;
  private final JobStream stream;
  private final NodeSession firstSeat;

  /** The blobs that the server may hold on this attempt's account. */
  private final List<Long> blobs = new ArrayList<>();

  private Wire.@Nullable Solve request;
  private long startedNanos;

  /** A {@code lastSolution} is sent as the start only if the server no longer has it. */
  Attempt(
      ClusterSession session,
      RemoteModel model,
      NodeSession seat,
      Carryover carryover,
      @Nullable Bundle lastSolution,
      JobMonitor monitor,
      StopSignal stop) {
    this.session = session;
    this.model = model;
    this.firstSeat = seat;
    this.task = carryover.nextTask();
    this.order = carryover.nextOrder();
    this.lastSolution = lastSolution;
    this.sendIncumbents = monitor.wantsIncumbents() || session.allowedFailovers() > 0;
    this.stop = stop;
    this.stream = new JobStream(monitor);
  }

  /**
   * Starts the job or, on a new link, takes it up again. Null if it was stopped while uploading.
   */
  JobStream.@Nullable Ending follow(NodeSession seat) throws IOException {
    if (request != null) {
      try {
        return await(seat.link(), request);
      } catch (Refusal refusal) {
        if (refusal.code() != ErrorCode.NOT_FOUND || hasStarted()) {
          throw refusal;
        }
        // The cut took part of the upload with it, so the job never began.
      }
    }
    request = null;
    request = upload(seat);
    return request == null ? null : await(seat.link(), request);
  }

  private Wire.@Nullable Solve upload(NodeSession seat) throws IOException {
    ServerLink link = seat.link();
    RemoteModel.Held held = model.held(seat);
    // Until this job has begun, nobody can say which blobs the server has.
    model.hold(RemoteModel.Held.NOTHING);
    drop(link, blobs);
    blobs.clear();
    blobs.addAll(List.of(held.modelId(), held.solutionId()));

    Wire.Solve.Builder solve =
        Wire.Solve.newBuilder()
            .setRetryKey(session.nextId())
            .setOrder(order)
            .setSendIncumbents(sendIncumbents)
            .setModelId(newBlob())
            .setKeepId(newBlob());
    boolean whole = Uploader.send(link, solve.getModelId(), task.model(), held, stop);
    Payload start = task.start() != null ? task.start() : lastSolution;
    if (task.start() == null && lastSolution != null && held.solutionId() != 0) {
      solve.setStartId(held.solutionId());
    } else if (whole && start != null) {
      whole =
          Uploader.send(
              link,
              solve.setStartId(newBlob()).getStartId(),
              start,
              RemoteModel.Held.NOTHING,
              stop);
    }
    return whole ? solve.build() : null;
  }

  private long newBlob() {
    long id = session.nextId();
    blobs.add(id);
    return id;
  }

  private JobStream.Ending await(ServerLink link, Wire.Solve solve) throws IOException {
    Wire.Frame.Builder interrupt =
        Messages.frame(0)
            .setInterrupt(Wire.Interrupt.newBuilder().setRetryKey(solve.getRetryKey()));
    boolean threadInterrupted = false;
    try (Exchange exchange =
        link.ask(
            Messages.frame(0)
                .setSolve(solve.toBuilder().setAfterSequence(stream.lastSequence())))) {
      stop.whenRaised(() -> link.post(interrupt));
      while (true) {
        try {
          Wire.Frame frame = exchange.poll(Long.MAX_VALUE);
          if (!hasStarted()) {
            startedNanos = System.nanoTime();
          }
          JobStream.Ending ending = frame == null ? null : stream.take(frame, exchange);
          if (ending != null) {
            return ending;
          }
        } catch (InterruptedException e) {
          threadInterrupted = true;
          stop.raise(StopReason.CLIENT);
        }
      }
    } catch (RuntimeException | Error e) {
      if (hasStarted() && !stream.hasEnded()) {
        link.post(interrupt); // The monitor threw, so nobody is left to take the result.
      }
      throw e;
    } finally {
      if (threadInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Keeps what the next run can build on, and lets the server forget the rest. */
  void settle(NodeSession seat, @Nullable Bundle result) {
    if (request != null && hasStarted()) {
      boolean solved = result != null && RemoteModel.canWarmStart(result);
      long solutionId = solved ? request.getKeepId() : 0;
      blobs.removeAll(List.of(request.getModelId(), solutionId));
      model.hold(
          new RemoteModel.Held(
              sessionId(),
              request.getModelId(),
              task.model() instanceof Bundle bundle ? bundle : null,
              solutionId));
    }
    Wire.Drop drop =
        Wire.Drop.newBuilder()
            .addAllBlobIds(blobs)
            .setFinishedKey(request != null && stream.hasEnded() ? request.getRetryKey() : 0)
            .build();
    if (task.model().size() > Spool.MAX_IN_MEMORY_BYTES) {
      seat.link().post(Messages.frame(0).setDrop(drop));
      return;
    }
    try {
      // Small blobs can wait for the next request or heartbeat, which saves a packet.
      seat.link().enqueue(Messages.frame(0).setDrop(drop));
    } catch (IOException e) {
      // They go when the session does.
    }
  }

  private static void drop(ServerLink link, List<Long> blobIds) throws IOException {
    if (!blobIds.isEmpty()) {
      link.enqueue(Messages.frame(0).setDrop(Wire.Drop.newBuilder().addAllBlobIds(blobIds)));
    }
  }

  String sessionId() {
    return firstSeat.sessionId();
  }

  String node() {
    return firstSeat.opened().getNode();
  }

  boolean hasStarted() {
    return stream.started() != null;
  }

  String jobId() {
    Wire.JobStarted started = stream.started();
    return started == null ? "" : started.getJobId();
  }

  /** Seconds from the job's start until now. */
  double seconds() {
    return hasStarted() ? (System.nanoTime() - startedNanos) / 1e9 : 0;
  }

  JobStream stream() {
    return stream;
  }
}
