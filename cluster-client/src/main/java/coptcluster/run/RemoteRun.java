package coptcluster.run;

import coptcluster.link.Dismissed;
import coptcluster.model.ErrorCode;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.protocol.Messages;
import coptcluster.protocol.StopReasons;
import coptcluster.session.ClusterSession;
import coptcluster.session.NodeSession;
import coptcluster.settings.Failures;
import coptcluster.settings.Notice;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sees one task through to its result, across cut links and, a few times, across dead nodes. */
final class RemoteRun {
  /** Links that may be lost in a row with no news of the job, so that a bad path cannot loop. */
  private static final int MAX_FRUITLESS_LINKS = 20;

  private final ClusterSession session;
  private final RemoteModel model;

  private final @Nullable Bundle lastSolution;
  private final JobMonitor monitor;
  private final StopSignal stop;
  private final Carryover carryover;
  private @Nullable Attempt attempt;

  /** The latest attempt that began and was lost. */
  private @Nullable Attempt lostAttempt;

  private double secondsAtLoss;

  /** What a node gave as it shut down, which stands if no other node takes the task. */
  private @Nullable JobResult leavingResult;

  RemoteRun(
      ClusterSession session,
      RemoteModel model,
      Task task,
      @Nullable Bundle lastSolution,
      JobMonitor monitor,
      StopSignal stop) {
    this.session = session;
    this.model = model;

    this.lastSolution = lastSolution;
    this.monitor = monitor;
    this.stop = stop;
    this.carryover = new Carryover(task);
  }

  JobResult complete() {
    for (int fruitless = 0; ; fruitless++) {
      NodeSession seat;
      try {
        seat = session.seat(mayMove(), stop);
      } catch (Refusal refusal) {
        return giveUp(refusal);
      }
      Attempt current = attemptAt(seat);
      long heard = current.stream().lastSequence();
      JobStream.Ending ending = null;
      try {
        ending = current.follow(seat);
      } catch (IOException lost) {
        ClusterSession.requireNoFault(lost);
        secondsAtLoss = current.seconds();
        fruitless = current.stream().lastSequence() > heard || secondsAtLoss > 60 ? 0 : fruitless;
        String fault =
            "lost the connection to " + seat.address() + " (" + Failures.describe(lost) + ")";
        if (fruitless >= MAX_FRUITLESS_LINKS) {
          return giveUp(new Refusal(ErrorCode.CONNECTION_LOST, fault + " too many times"));
        } else if (current.hasStarted() || !(lost instanceof Dismissed)) {
          session.say(Notice.warning(fault));
        }
        continue;
      } finally {
        if (!seat.link().isLost()) {
          current.settle(seat, ending == null ? null : ending.arrays());
        }
      }
      if (ending == null) {
        return stoppedEarly();
      }
      JobResult ended =
          result(
              Messages.fromWire(ending.summary()),
              ending.arrays(),
              StopReasons.of(ending.summary()).orElse(null));
      if (!ending.summary().getNodeLeaving() || !mayMove() || stop.isRaised()) {
        return ended;
      }
      session.say(Notice.warning("cluster server " + seat.address() + " is shutting down"));
      secondsAtLoss = current.seconds();
      leavingResult = ended;
      seat.link().dismiss(new Refusal(ErrorCode.SHUTTING_DOWN, "the server is shutting down"));
    }
  }

  /** A job that may have begun moves only so often, lest a model that kills its host visit all. */
  private boolean mayMove() {
    return attempt == null
        || !attempt.hasStarted()
        || carryover.attempts() < session.allowedFailovers();
  }

  private Attempt attemptAt(NodeSession seat) {
    if (attempt != null && attempt.sessionId().equals(seat.sessionId())) {
      return attempt;
    }
    if (attempt != null && attempt.hasStarted()) {
      carryover.add(attempt.node(), secondsAtLoss, attempt.stream().incumbent());
      lostAttempt = attempt;
      session.say(
          Notice.warning(
              "job "
                  + attempt.jobId()
                  + " was lost with "
                  + attempt.node()
                  + "; "
                  + carryover.describeMove(seat.opened().getNode())));
    }
    leavingResult = null;
    secondsAtLoss = 0;
    attempt = new Attempt(session, model, seat, carryover, lastSolution, monitor, stop);
    return attempt;
  }

  /**
   * Hours of search are worth more than an error, so a known solution is returned, with the cause.
   */
  private JobResult giveUp(Refusal refusal) {
    Attempt begun = latestBegun();
    if (leavingResult != null) {
      return leavingResult;
    } else if (refusal.code() == ErrorCode.CANCELLED && stop.isRaised()) {
      return stoppedEarly();
    } else if (begun == null || refusal.code() == ErrorCode.SESSION_ENDED) {
      throw refusal;
    }
    String cause =
        refusal.getMessage()
            + "\nif the server lives, 'copt_cmd attach "
            + begun.jobId()
            + "' may still get the result";
    JobResult best =
        unfinished(
            SolveStatus.UNFINISHED,
            StopReason.by("loss of the server"),
            List.of(cause.replace("\n", "; ")));
    if (session.allowedFailovers() == 0 || !best.summary().hasSolution()) {
      throw new Refusal(refusal.code(), cause);
    }
    return best;
  }

  /** The result of a run that was stopped while no server could be told. */
  JobResult stoppedEarly() {
    return unfinished(SolveStatus.INTERRUPTED, stop.reason().orElse(StopReason.CLIENT), List.of());
  }

  private JobResult unfinished(SolveStatus status, StopReason stoppedBy, List<String> warnings) {
    JobStream.Incumbent known = attempt == null ? null : attempt.stream().incumbent();
    Progress figures =
        new Progress(
            secondsAtLoss,
            known == null ? Double.NaN : known.figures().objective(),
            attempt == null ? Double.NaN : attempt.stream().bound());
    return result(
        Summary.of(status, figures)
            .withWarnings(warnings)
            .withEngine(known == null ? "" : known.engine()),
        known == null ? Bundle.EMPTY : known.arrays(),
        stoppedBy);
  }

  private JobResult result(Summary summary, Bundle arrays, @Nullable StopReason stoppedBy) {
    boolean began = attempt != null && attempt.hasStarted();
    Attempt named = latestBegun();
    return carryover.merge(
        new JobResult(
            named == null ? "" : named.jobId(),
            named == null ? session.node() : named.node(),
            session.engine(),
            summary,
            arrays,
            stoppedBy,
            began ? 1 : 0));
  }

  private @Nullable Attempt latestBegun() {
    return attempt != null && attempt.hasStarted() ? attempt : lostAttempt;
  }
}
