package coptcluster.server.batch;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Wire;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.batch.JobsWire.JobView;
import coptcluster.server.batch.JobsWire.JobViews;
import coptcluster.server.network.Caller;
import coptcluster.server.tree.Answers;
import coptcluster.server.tree.Query;
import coptcluster.server.tree.QueryCodec;
import coptcluster.server.tree.TreeQueries;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lists the jobs of several homes, newest first. Each home first names its candidates, and only the
 * jobs of the page are then fetched, so a page from fifty nodes is little more than one from one.
 */
final class JobListing {
  /** A search, with the home and the time of the job that it is to go on after, if any. */
  record Wanted(JobSearch search, String afterHome, long afterMillis) {}

  /** A job's id, and when it was submitted. */
  record Stamp(String job, long millis) {}

  record Stamps(List<Stamp> newestFirst) {}

  /** Ids by the address of their home. */
  record Chosen(Map<String, List<String>> jobs) {}

  /** A job's id with the address of its home. */
  record Placed(String home, String job) {}

  private static final Query<Wanted, Stamps> SEARCH =
      new Query<>(
          "searchjobs", QueryCodec.recordQuestion(Wanted.class), QueryCodec.record(Stamps.class));
  private static final Query<Chosen, JobViews> SHOW =
      new Query<>(
          "showjobs",
          QueryCodec.recordQuestion(Chosen.class),
          QueryCodec.messageAnswer(JobViews.parser()));

  private final BatchJobs here;
  private final TokenDesk desk;
  private final TreeQueries tree;

  JobListing(BatchJobs here, TokenDesk desk, TreeQueries tree) {
    this.here = here;
    this.desk = desk;
    this.tree = tree;
    tree.answerAbove(SEARCH, this::searchHere);
    tree.answerAbove(SHOW, this::showHere);
  }

  /** {@code after} is the last job of the page before, or is empty. */
  ClusterJobs.Listed list(Caller caller, JobSearch search, JobView after) {
    Answers<Stamps> found =
        tree.gather(
            SEARCH,
            caller,
            new Wanted(
                search.withLimit(search.limit() + 1),
                after.getHome(),
                after.getJob().getSubmittedMillis()));
    List<Placed> merged = merge(found.given(), search.limit() + 1);
    List<Placed> page = merged.subList(0, Math.min(search.limit(), merged.size()));
    Chosen chosen =
        new Chosen(
            page.stream()
                .collect(
                    Collectors.groupingBy(
                        Placed::home, Collectors.mapping(Placed::job, Collectors.toList()))));
    Answers<JobViews> shown =
        page.stream().allMatch(job -> job.home.equals(desk.address()))
            ? new Answers<>(
                List.of(new Answers.Given<>(desk.address(), showHere(caller, chosen))), List.of())
            : tree.gather(SHOW, caller, chosen);
    Map<Placed, JobView> views = new HashMap<>();
    for (Answers.Given<JobViews> home : shown.given()) {
      home.answer()
          .getViewsList()
          .forEach(view -> views.put(new Placed(home.node(), view.getJob().getJobId()), view));
    }
    return new ClusterJobs.Listed(
        page.stream().flatMap(job -> Stream.ofNullable(views.get(job))).toList(),
        merged.size() > page.size(),
        Stream.concat(
                found.missing().stream(),
                shown.missing().stream().filter(node -> chosen.jobs.containsKey(node.node())))
            .toList());
  }

  /**
   * The newest of all, with ties going to the lower address. Each home's jobs keep their order,
   * even if its clock was set back, since that home goes on after the last of them.
   */
  static List<Placed> merge(List<Answers.Given<Stamps>> homes, int most) {
    record Head(String home, List<Stamp> rest) {}
    PriorityQueue<Head> heads =
        new PriorityQueue<>(
            Comparator.comparingLong((Head head) -> -head.rest.get(0).millis)
                .thenComparing(Head::home));
    homes.stream()
        .filter(home -> !home.answer().newestFirst.isEmpty())
        .forEach(home -> heads.add(new Head(home.node(), home.answer().newestFirst)));
    List<Placed> merged = new ArrayList<>();
    while (merged.size() < most && !heads.isEmpty()) {
      Head head = heads.remove();
      merged.add(new Placed(head.home, head.rest.get(0).job));
      if (head.rest.size() > 1) {
        heads.add(new Head(head.home, head.rest.subList(1, head.rest.size())));
      }
    }
    return merged;
  }

  /**
   * The time before which another home's jobs follow the last one of a page, as they are merged.
   */
  static long followingBefore(Wanted wanted, String home) {
    return wanted.afterMillis + (home.compareTo(wanted.afterHome) > 0 ? 1 : 0);
  }

  private Stamps searchHere(Caller caller, Wanted wanted) {
    String after = wanted.search.afterJobId();
    List<Wire.BatchJob> found =
        after.isEmpty() || here.isHome(after)
            ? here.list(caller, wanted.search)
            : here.listBefore(
                followingBefore(wanted, desk.address()), caller, wanted.search.fromStart());
    return new Stamps(
        found.stream().map(job -> new Stamp(job.getJobId(), job.getSubmittedMillis())).toList());
  }

  private JobViews showHere(Caller caller, Chosen chosen) {
    JobViews.Builder views = JobViews.newBuilder();
    for (String id : chosen.jobs.getOrDefault(desk.address(), List.of())) {
      try {
        views.addViews(here.view(caller, here.find(caller, id)));
      } catch (Refusal refusal) {
        // It may have been deleted since the search.
        if (refusal.code() != ErrorCode.NOT_FOUND) {
          throw refusal;
        }
      }
    }
    return views.build();
  }
}
