package coptcluster.server.console;

import coptcluster.model.Progress;
import coptcluster.server.history.HistoryEntry;
import coptcluster.server.scheduling.Request;
import coptcluster.server.session.AllocationView;
import coptcluster.server.session.Job;
import coptcluster.server.session.SessionView;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A session, or one node's part of an allocation, as the API shows it. {@code openapi.yaml}
 * describes each component.
 */
public record Holder(
    String node,
    String session,
    String kind,
    String user,
    String machine,
    int tokens,
    @Nullable String allocation,
    String state,
    String engine,
    double seconds,
    @Nullable String job,
    @Nullable String name,
    @Nullable Double objective,
    @Nullable Double bound,
    @Nullable Double gap,
    @Nullable Double memoryMegabytes,
    @Nullable Double callbackSeconds,
    boolean old) {

  static Holder of(String node, SessionView session) {
    Request request = session.lease().request();
    Optional<Job> job = Optional.ofNullable(session.job());
    Optional<Progress> progress = job.flatMap(Job::latestProgress);
    return new Holder(
        node,
        request.id(),
        kindOf(request),
        request.who().user(),
        request.who().machine(),
        1,
        request.allocationId().orElse(null),
        session.state(),
        job.map(Job::engine).orElse(session.lease().engine()).toString(),
        session.duration().toMillis() / 1e3,
        request.batchJob().or(() -> job.map(Job::id)).orElse(null),
        job.map(Job::modelName).filter(name -> !name.isEmpty()).orElse(null),
        finite(progress.map(Progress::objective)),
        finite(progress.map(Progress::bound)),
        finite(progress.map(Progress::gap)),
        finite(job.map(running -> running.memoryUse().megabytes())),
        finite(job.flatMap(Job::callbackWait).map(wait -> wait.toMillis() / 1e3)),
        false);
  }

  static Holder of(String node, AllocationView allocation) {
    Request request = allocation.lease().request();
    return new Holder(
        node,
        request.sessionId(),
        kindOf(request),
        request.who().user(),
        request.who().machine(),
        request.requirements().tokens(),
        null,
        "allocation",
        allocation.lease().engine().toString(),
        allocation.duration().toMillis() / 1e3,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        false);
  }

  static String kindOf(Request request) {
    if (request.requirements().isAllocation()) {
      return "allocation";
    }
    return request.batchJob().isPresent() ? HistoryEntry.BATCH : HistoryEntry.INTERACTIVE;
  }

  private static @Nullable Double finite(Optional<Double> figure) {
    return figure.filter(Double::isFinite).orElse(null);
  }

  Holder asOld() {
    return new Holder(
        node,
        session,
        kind,
        user,
        machine,
        tokens,
        allocation,
        state,
        engine,
        seconds,
        job,
        name,
        objective,
        bound,
        gap,
        memoryMegabytes,
        callbackSeconds,
        true);
  }
}
