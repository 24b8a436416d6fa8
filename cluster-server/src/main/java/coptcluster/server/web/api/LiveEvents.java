package coptcluster.server.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.batch.ClusterJobs;
import coptcluster.server.command.Json;
import coptcluster.server.web.http.WebCall;
import coptcluster.server.web.watch.NodeFigures;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Server-sent events: the node's figures and, if asked for, one job's course. Nothing is queued for
 * a viewer: each event is read from its source once the one before has gone out.
 */
public final class LiveEvents {
  /** Leaves half of the port's connections for requests that end. */
  private static final int MAX_VIEWERS = 256;

  private static final Duration INTERVAL = Duration.ofSeconds(1);

  private final Supplier<NodeFigures> figures;
  private final ClusterJobs jobs;
  private final WebLogin login;
  private final Semaphore viewers = new Semaphore(MAX_VIEWERS);

  public LiveEvents(Supplier<NodeFigures> figures, ClusterJobs jobs, WebLogin login) {
    this.figures = figures;
    this.jobs = jobs;
    this.login = login;
  }

  public void stream(ApiRequest request) {
    request.allow("job");
    JobFollower follower =
        request.text("job").isEmpty()
            ? null
            : new JobFollower(
                jobs.find(request.caller(), request.text("job")),
                (event, facts) -> send(request.call(), event, facts));
    Object standing = login.standing(request);
    if (!viewers.tryAcquire()) {
      throw new Refusal(
          ErrorCode.TOO_MANY_CONNECTIONS,
          "the server has its limit of " + MAX_VIEWERS + " viewers; try again later");
    }
    try {
      // Without this, nginx holds events back until its buffer is full.
      request.call().setHeader("X-Accel-Buffering", "no");
      request.call().begin(200, "text/event-stream");
      while (standing.equals(login.standing(request))) {
        send(request.call(), "status", figures.get());
        if (follower != null && !follower.sendNews()) {
          follower = null;
        }
        LockSupport.parkNanos(INTERVAL.toNanos());
      }
      request.call().finish();
    } finally {
      viewers.release();
    }
  }

  private static void send(WebCall call, String event, Object facts) {
    call.send(("event: " + event + "\ndata: " + Json.write(facts) + "\n\n").getBytes(UTF_8));
  }
}
