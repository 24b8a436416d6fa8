package coptcluster.server.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import coptcluster.batch.BatchReport;
import coptcluster.model.ErrorCode;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.protocol.Wire;
import coptcluster.server.batch.BatchJobs;
import coptcluster.server.batch.ClusterJobs;
import coptcluster.server.command.Json;
import coptcluster.server.web.http.WebCall;
import coptcluster.server.web.watch.NodeFigures;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Server-sent events: the node's figures and, if asked for, one job's course. Nothing is queued for
 * a viewer: each event is read from its source once the one before has gone out.
 */
public final class LiveEvents {
  /** Leaves half of the port's connections for requests that end. */
  private static final int MAX_VIEWERS = 256;

  private static final Duration INTERVAL = Duration.ofSeconds(1);

  private final Supplier<NodeFigures> figures;
  private final BatchJobs jobs;
  private final WebLogin login;
  private final Semaphore viewers = new Semaphore(MAX_VIEWERS);

  public LiveEvents(Supplier<NodeFigures> figures, ClusterJobs jobs, WebLogin login) {
    this.figures = figures;
    this.jobs = jobs.here();
    this.login = login;
  }

  public void stream(ApiRequest request) {
    request.allow("job");
    JobFollower follower = request.text("job").isEmpty() ? null : new JobFollower(request);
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

  private final class JobFollower {
    private final ApiRequest request;
    private final String id;
    private long logOffset;
    private int pointsSent;

    JobFollower(ApiRequest request) {
      this.request = request;
      id = request.text("job");
      JobRoutes.find(jobs, request, id);
    }

    private ByteString nextLines() {
      return wholeLines(jobs.log(request.caller(), id, logOffset));
    }

    /** Returns whether there may be more. The job's last event comes after all of its log. */
    boolean sendNews() {
      Wire.BatchJob job = jobs.status(request.caller(), id);
      for (ByteString part = nextLines(); !part.isEmpty(); part = nextLines()) {
        send(request.call(), "log", Map.of("text", part.toStringUtf8()));
        logOffset += part.size();
      }
      List<Progress> points = jobs.progress(request.caller(), id);
      if (points.size() > pointsSent) {
        send(
            request.call(),
            "progress",
            Map.of("points", points.stream().skip(pointsSent).map(LiveEvents::facts).toList()));
        pointsSent = points.size();
      }
      send(request.call(), "job", JobRoutes.facts(job));
      return !BatchReport.isOver(job);
    }
  }

  /** So that no character is split between two events. */
  private static ByteString wholeLines(ByteString text) {
    int end = text.size();
    while (end > 0 && text.byteAt(end - 1) != '\n') {
      end--;
    }
    return end == 0 ? text : text.substring(0, end);
  }

  private static Map<String, @Nullable Object> facts(Progress point) {
    Map<String, @Nullable Object> facts = new LinkedHashMap<>();
    facts.put("seconds", point.seconds());
    facts.put("objective", Double.isFinite(point.objective()) ? point.objective() : null);
    facts.put("bound", Double.isFinite(point.bound()) ? point.bound() : null);
    return facts;
  }
}
