package coptcluster.server.web.api;

import coptcluster.batch.BatchReport;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.batch.ClusterJob;
import coptcluster.server.batch.JobFacts;
import coptcluster.server.batch.JobsWire.Followed;
import coptcluster.server.batch.JobsWire.JobAnswer;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Tells one viewer what is new about one job, through its reruns and while its home is away. */
final class JobFollower {
  private final ClusterJob job;
  private final BiConsumer<String, Object> events;
  private Followed sent;

  /** The job as the viewer last heard of it; null if the viewer needs to hear of it in any case. */
  private @Nullable Object shown;

  private boolean unreachable;

  /** {@code events} takes each event's name and facts. */
  JobFollower(ClusterJob job, BiConsumer<String, Object> events) {
    this.job = job;
    this.events = events;
    sent = Followed.newBuilder().setReruns(job.found().getReruns()).build();
  }

  /** Returns false once the job has been deleted. */
  boolean sendNews() {
    try {
      catchUp();
      unreachable = false;
    } catch (Refusal refusal) {
      if (refusal.code() == ErrorCode.NOT_FOUND) {
        events.accept("gone", Map.of());
        return false;
      } else if (!unreachable) {
        events.accept("unreachable", Map.of("message", refusal.getMessage()));
      }
      unreachable = true;
      shown = null;
    }
    return true;
  }

  /** The event that shows the job's end comes after all of its log. */
  private void catchUp() {
    JobAnswer news;
    do {
      news = job.news(sent);
      sendCourse(news);
    } while (news.getMore());
    Map<String, @Nullable Object> facts = JobFacts.alone(news.getView());
    if (!BatchReport.isOver(news.getView().getJob()) || !facts.equals(shown)) {
      events.accept("job", facts);
    }
    shown = facts;
  }

  private void sendCourse(JobAnswer news) {
    if (news.getView().getReruns() != sent.getReruns()) {
      events.accept("restart", Map.of());
      sent = Followed.newBuilder().setReruns(news.getView().getReruns()).build();
      shown = null;
    }
    if (!news.getData().isEmpty()) {
      events.accept("log", Map.of("text", news.getData().toStringUtf8()));
    }
    if (news.getPointsCount() > 0) {
      events.accept(
          "progress",
          Map.of("points", news.getPointsList().stream().map(JobFacts::point).toList()));
    }
    sent =
        sent.toBuilder()
            .setLogBytes(sent.getLogBytes() + news.getData().size())
            .setPoints(sent.getPoints() + news.getPointsCount())
            .build();
  }
}
