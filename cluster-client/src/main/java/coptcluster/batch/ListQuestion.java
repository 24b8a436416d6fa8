package coptcluster.batch;

import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Lists jobs, newest first, and after a lost link goes on behind the last that arrived. */
final class ListQuestion extends Question {
  private static final int PAGE = 1_000;

  private final Wire.ListJobs wanted;
  private final int most;
  private final List<Wire.BatchJob> jobs = new ArrayList<>();
  private int fullAt;

  private ListQuestion(Wire.ListJobs wanted, int most) {
    this.wanted = wanted;
    this.most = most;
  }

  static ListQuestion onePage(Wire.ListJobs wanted) {
    return new ListQuestion(
        wanted, wanted.getLimit() <= 0 ? PAGE : Math.min(PAGE, wanted.getLimit()));
  }

  static ListQuestion allPages(Wire.ListJobs wanted) {
    return new ListQuestion(wanted, Integer.MAX_VALUE);
  }

  @Override
  Optional<Wire.Frame.Builder> request() {
    int limit = Math.min(PAGE, most - jobs.size());
    fullAt = jobs.size() + limit;
    Wire.ListJobs.Builder rest = wanted.toBuilder().setLimit(limit);
    if (!jobs.isEmpty()) {
      rest.setAfterJobId(jobs.get(jobs.size() - 1).getJobId());
    }
    return limit == 0 ? Optional.empty() : Optional.of(Messages.frame(0).setListJobs(rest));
  }

  @Override
  boolean take(Wire.Frame answer) {
    return jobs.add(answer.getBatchJob());
  }

  @Override
  boolean goesOn() {
    return jobs.size() == fullAt;
  }

  List<Wire.BatchJob> jobs() {
    return jobs;
  }
}
