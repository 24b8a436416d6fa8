package coptcluster.server.provision.root;

import coptcluster.server.command.Reply;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The root's jobs at one moment, for {@code getnodes}.
 *
 * @param outage why the batch system cannot be asked; empty if it can
 * @param failure the last one, until a node joins; else empty
 * @param pauseMillis how long submissions still pause because of it
 */
record ProvisionReport(
    int maxNodes, List<Entry> jobs, String outage, String failure, long pauseMillis) {
  /**
   * @param address of its node; empty while that is not in the tree
   * @param endMillis when its time is over, on the provisioner's clock; or {@link #UNKNOWN}
   */
  record Entry(BatchSystem.Job job, String address, long endMillis) {
    static final long UNKNOWN = Long.MAX_VALUE;
  }

  void addTo(Reply reply) {
    reply.line("  Slurm allocations: " + jobs.size() + " of at most " + maxNodes);
    List<Map<String, Object>> facts = new ArrayList<>();
    for (Entry entry : jobs) {
      BatchSystem.Job job = entry.job;
      reply.line(
          "  [Allocation] %s %s%s"
              .formatted(
                  job.id(),
                  job.describe(),
                  entry.address.isEmpty() ? "" : ", node " + entry.address));
      Map<String, Object> fact = new LinkedHashMap<>();
      fact.put("id", job.id());
      fact.put("name", job.name());
      fact.put("state", job.state());
      fact.put("reason", job.reason());
      fact.put("address", entry.address);
      facts.add(fact);
    }
    long pauseSeconds = (pauseMillis + 999) / 1000;
    if (!outage.isEmpty()) {
      reply.line("  Slurm does not answer, so these are as last seen: " + outage);
    }
    if (!failure.isEmpty()) {
      reply.line("  Last failure: " + failure);
    }
    if (pauseSeconds > 0) {
      reply.line("  Nothing is submitted for " + pauseSeconds + " s");
    }
    Map<String, Object> all = new LinkedHashMap<>();
    all.put("maxNodes", maxNodes);
    all.put("allocations", facts);
    all.put("outage", outage);
    all.put("failure", failure);
    all.put("pauseSeconds", pauseSeconds);
    reply.fact("provision", all);
  }
}
