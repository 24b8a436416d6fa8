package coptcluster.server.provision.root;

import static java.util.Objects.requireNonNull;

import coptcluster.model.Refusal;
import coptcluster.server.access.login.KeyRing;
import coptcluster.server.config.DataFolder;
import coptcluster.server.provision.root.BatchSystem.Job;
import coptcluster.server.provision.root.BatchSystem.Phase;
import coptcluster.settings.Failures;
import coptcluster.settings.PersonalKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the root's jobs in step with its queue. One thread calls {@link #step}.
 *
 * <p>A job's key is on disk from before it is submitted until the batch system has said that it is
 * over. So the keys are the list of all that this root may follow or cancel, whenever it was
 * killed.
 */
final class Provisioner {
  static final long BUSY_POLL_MILLIS = 5_000;
  static final long STEADY_POLL_MILLIS = 30_000;

  /** How long a job may run before its node joins. */
  static final long JOIN_MILLIS = 600_000;

  /** How long an sbatch that timed out, or outlived its root, may still lead to a job. */
  static final long DOUBT_MILLIS = 10_000;

  /** How long after a restart the nodes and the stored jobs may take to come back. */
  static final long SETTLE_MILLIS = 60_000;

  private static final Logger LOG = LoggerFactory.getLogger(Provisioner.class);
  private static final int MAX_FAULT_CHARS = 1_000;

  /** The cluster that grows. */
  interface Cluster {
    Survey survey(Set<String> jobNames);

    /** What starts a node that joins with this key. */
    String script(PersonalKey key);
  }

  /**
   * @param wanted how many more nodes the waiting requests would fill
   * @param addresses of the jobs whose nodes are in the tree
   */
  record Survey(int wanted, Map<String, String> addresses) {}

  private final String namePrefix;
  private final int maxNodes;
  private final GrowthPolicy policy;
  private final BatchSystem system;
  private final Cluster cluster;
  private final KeyRing keys;
  private final NodeLogs logs;
  private final LongSupplier clockMillis;
  private final Map<String, SubmittedNode> submitted = new LinkedHashMap<>();
  private final long settledMillis;
  private long polledMillis;
  private String outage = "";
  private String failure = "";
  private volatile boolean pollWanted = true;
  private volatile ProvisionReport report;

  Provisioner(
      String rootName,
      ProvisionSettings settings,
      BatchSystem system,
      Cluster cluster,
      KeyRing keys,
      NodeLogs logs,
      LongSupplier clockMillis) {
    this.namePrefix = "copt-" + rootName + "-";
    this.maxNodes = settings.maxNodes();
    this.policy = new GrowthPolicy(maxNodes, settings.idle());
    this.system = system;
    this.cluster = cluster;
    this.keys = keys;
    this.logs = logs;
    this.clockMillis = clockMillis;
    // Keys under another name came with a copy of some other root's DataFolder.
    keys.keys().stream()
        .filter(key -> key.user().startsWith(namePrefix))
        .forEach(key -> submitted.put(key.user(), new SubmittedNode(key.user(), now())));
    settledMillis = now() + (submitted.isEmpty() ? 0 : SETTLE_MILLIS);
    report = describe();
  }

  /** Looks at the queue and, when that is due, at the batch system, and acts. It may block. */
  void step() {
    try {
      boolean polled = isPollDue() && poll();
      Survey survey = cluster.survey(Set.copyOf(submitted.keySet()));
      submitted.values().forEach(node -> locate(node, survey));
      int surplus = policy.toWithdraw(counts(survey), now());
      if (polled) {
        cancelUseless(now() < settledMillis ? 0 : surplus);
      }
      int submissions = outage.isEmpty() ? policy.toSubmit(counts(survey), now()) : 0;
      for (int count = 0; count < submissions; count++) {
        submit();
      }
    } catch (IOException e) {
      fail(Failures.describe(e));
    } catch (Refusal refusal) {
      fail(refusal.getMessage());
    } finally {
      report = describe();
    }
  }

  private boolean isPollDue() {
    boolean steady = submitted.values().stream().allMatch(SubmittedNode::isSteady);
    return !submitted.isEmpty()
        && (pollWanted || now() - polledMillis >= (steady ? STEADY_POLL_MILLIS : BUSY_POLL_MILLIS));
  }

  /** Whether the batch system answered. If not, every job stays what it was. */
  private boolean poll() {
    pollWanted = false;
    long asked = now();
    Map<String, Job> jobs = new HashMap<>();
    try {
      system.list(Set.copyOf(submitted.keySet())).forEach(job -> jobs.put(job.name(), job));
    } catch (IOException e) {
      String cause = shortened(Failures.describe(e));
      if (!cause.equals(outage)) {
        LOG.warn("[SLURM] no answer, so the allocations stand as they were: {}", cause);
      }
      outage = cause;
      return false;
    } finally {
      polledMillis = now();
    }
    outage = "";
    for (SubmittedNode node : List.copyOf(submitted.values())) {
      Job job = jobs.get(node.name);
      boolean inDoubt = node.job == null && asked - node.doubtedMillis < DOUBT_MILLIS;
      if (job != null && !job.isOver()) {
        update(node, job, asked);
      } else if (job != null || !inDoubt) {
        end(node, job);
      }
    }
    return true;
  }

  private static void update(SubmittedNode node, Job job, long asked) {
    if (node.job == null) {
      LOG.info("[SLURM] allocation {} is taken up again: {}", job.id(), job.describe());
    }
    node.job = job;
    node.listedMillis = asked;
    if (job.phase() == Phase.RUNNING && asked < node.runningSinceMillis) {
      node.runningSinceMillis = asked;
      node.withdrawn = false; // It started before it could be cancelled.
    }
  }

  private void end(SubmittedNode node, @Nullable Job last) {
    keys.remove(node.name);
    submitted.remove(node.name);
    Job known = node.job;
    if (known == null) {
      return;
    }
    String news =
        "allocation " + known.id() + " ended" + (last == null ? "" : " as " + last.describe());
    Phase phase = last == null ? Phase.STOPPED : last.phase();
    if (node.withdrawn || phase == Phase.DONE || (phase == Phase.STOPPED && node.hasJoined)) {
      LOG.info("[SLURM] {}", news);
    } else {
      fail(news + (node.hasJoined ? "" : " before its node joined") + complaint(node));
    }
  }

  private void locate(SubmittedNode node, Survey survey) {
    String address = survey.addresses.getOrDefault(node.name, "");
    // A node that comes or goes means that its job's state has changed.
    if (address.isEmpty() != node.address.isEmpty()) {
      pollWanted = true;
    }
    node.address = address;
    if (!address.isEmpty() && !node.hasJoined) {
      node.hasJoined = true;
      policy.joined();
      failure = policy.pauseMillis(now()) > 0 ? failure : "";
    }
  }

  private GrowthPolicy.Counts counts(Survey survey) {
    int coming = (int) submitted.values().stream().filter(SubmittedNode::isComing).count();
    return new GrowthPolicy.Counts(survey.wanted, coming, submitted.size());
  }

  /** The newest go first, since the oldest are nearest to their turn. */
  private void cancelUseless(int surplus) throws IOException {
    List<SubmittedNode> newestFirst = new ArrayList<>(submitted.values());
    newestFirst.removeIf(node -> node.hasJoined);
    Collections.reverse(newestFirst);
    int unwanted = surplus;
    for (SubmittedNode node : newestFirst) {
      if (node.is(Phase.HOPELESS)) {
        giveUp(node, "could never start");
      } else if (node.is(Phase.RUNNING) && now() - node.runningSinceMillis >= JOIN_MILLIS) {
        giveUp(node, "ran for " + JOIN_MILLIS / 60_000 + " minutes without joining");
      } else if (node.is(Phase.WAITING) && unwanted-- > 0) {
        cancel(node);
      }
    }
  }

  private void giveUp(SubmittedNode node, String fault) throws IOException {
    Job job = requireNonNull(node.job);
    if (!node.withdrawn) {
      fail("allocation " + job.id() + " " + fault + ": " + job.describe() + complaint(node));
    }
    cancel(node);
  }

  private void cancel(SubmittedNode node) throws IOException {
    boolean first = !node.withdrawn;
    node.withdrawn = true;
    system.cancel(requireNonNull(node.job));
    if (first) {
      pollWanted = true;
    }
  }

  /** One that fails is kept for a while, since the batch system may have taken it. */
  private void submit() throws IOException {
    String name = namePrefix + DataFolder.newName();
    PersonalKey key = keys.add(name);
    SubmittedNode node = new SubmittedNode(name, now());
    submitted.put(name, node);
    try {
      String id = system.submit(name, cluster.script(key), logs.prepare(name, submitted.keySet()));
      node.job = new Job(name, id, Phase.WAITING, "PENDING", "", Optional.empty());
      LOG.info("[SLURM] submitted allocation {} as {}", id, name);
    } finally {
      node.doubtedMillis = now();
    }
  }

  private String complaint(SubmittedNode node) {
    return logs.lastComplaint(node.name).map(words -> "; its output: " + words).orElse("");
  }

  private void fail(String cause) {
    long now = now();
    policy.failed(now);
    failure = shortened(cause.replace("\n", "; "));
    LOG.warn(
        "[SLURM] {}; nothing is submitted for {} s",
        failure,
        Math.round(policy.pauseMillis(now) / 1e3));
  }

  private static String shortened(String text) {
    return text.substring(0, Math.min(text.length(), MAX_FAULT_CHARS));
  }

  private ProvisionReport describe() {
    List<ProvisionReport.Entry> entries = new ArrayList<>();
    for (SubmittedNode node : submitted.values()) {
      Job job = node.job;
      if (job != null) {
        long end =
            job.timeLeft()
                .filter(unused -> job.phase() == Phase.RUNNING)
                .map(left -> node.listedMillis + left.toMillis())
                .orElse(ProvisionReport.Entry.UNKNOWN);
        entries.add(new ProvisionReport.Entry(job, node.address, end));
      }
    }
    return new ProvisionReport(maxNodes, entries, outage, failure, policy.pauseMillis(now()));
  }

  /** As of the last step. Any thread may ask. */
  ProvisionReport report() {
    return report;
  }

  /** Has the next step ask the batch system. Any thread may call it. */
  void pollSoon() {
    pollWanted = true;
  }

  private long now() {
    return clockMillis.getAsLong();
  }
}
