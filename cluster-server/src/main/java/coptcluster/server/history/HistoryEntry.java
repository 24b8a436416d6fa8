package coptcluster.server.history;

import coptcluster.model.Checked;
import coptcluster.server.scheduling.Who;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one job went.
 *
 * @param kind "batch" or "interactive"
 * @param fingerprint of the client secret that the job belongs to
 * @param node where it last ran; empty, like the engine, if it never started
 * @param engine the one that gave its result or, without a result, the one that had it last
 * @param peakMegabytes NaN if it is not known
 * @param status a solver's, or FAILED
 * @param stoppedBy who or what stopped it or made it fail; empty if it ran to its end
 */
public record HistoryEntry(
    String job,
    String kind,
    Who who,
    String fingerprint,
    String node,
    String engine,
    Instant ended,
    double waitSeconds,
    double seconds,
    double peakMegabytes,
    String status,
    String stoppedBy,
    int attempts,
    Checked checked,
    Work work) {
  public static final String BATCH = "batch";
  public static final String INTERACTIVE = "interactive";
  public static final String FAILED = "FAILED";

  /** The entry as a JSON object. */
  public Map<String, @Nullable Object> facts() {
    Map<String, @Nullable Object> facts = new LinkedHashMap<>();
    facts.put("job", job);
    facts.put("kind", kind);
    facts.put("user", who.user());
    facts.put("machine", who.machine());
    facts.put("address", who.address());
    facts.put("node", node.isEmpty() ? null : node);
    facts.put("engine", engine.isEmpty() ? null : engine);
    facts.put("ended", ended.toString());
    facts.put("waitSeconds", waitSeconds);
    facts.put("seconds", seconds);
    facts.put("peakMegabytes", Double.isNaN(peakMegabytes) ? null : peakMegabytes);
    facts.put("status", status);
    facts.put("stoppedBy", stoppedBy.isEmpty() ? null : stoppedBy);
    facts.put("attempts", attempts);
    facts.put("checked", checked.label().orElse(null));
    return facts;
  }
}
