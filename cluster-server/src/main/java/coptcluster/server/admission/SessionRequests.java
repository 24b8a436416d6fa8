package coptcluster.server.admission;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.RequestKind;
import coptcluster.server.scheduling.Requirements;
import coptcluster.server.scheduling.Who;
import coptcluster.settings.ResourceCounts;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Checks what a client asks for, and puts it into the scheduler's terms. */
public final class SessionRequests {
  private static final int MAX_AVOIDED = 16;

  private SessionRequests() {}

  public static Request fromWire(String id, Who who, Wire.OpenSession open) {
    if (open.getPriority() < 0 || open.getPriority() > Protocol.MAX_PRIORITY) {
      throw new Refusal(ErrorCode.INVALID, "Priority must be from 0 to " + Protocol.MAX_PRIORITY);
    } else if (open.getThreads() < 0
        || open.getMemoryMegabytes() < 0
        || open.getAvoidCount() > MAX_AVOIDED
        || open.getResourcesCount() > ResourceCounts.MAX_KINDS
        || open.getAllocateTokens() < 0
        || open.getAllocateTokens() > Protocol.MAX_ALLOCATED_TOKENS
        || open.getSerializedSize() > Protocol.MAX_HANDSHAKE_FRAME_BYTES) {
      throw new Refusal(
          ErrorCode.LIMIT_EXCEEDED, "a name or a number in the request for a session is too large");
    } else if (open.getAllocateTokens() > 0
        && (open.getAllocationSecret().isEmpty() || open.getResourcesCount() > 0)) {
      throw new Refusal(
          ErrorCode.INVALID,
          "an allocation needs a secret, and leaves counted resources to its sessions");
    }
    Requirements requirements =
        new Requirements(
            open.getEngine().toLowerCase(Locale.ROOT),
            open.getGroup(),
            open.getThreads(),
            open.getMemoryMegabytes(),
            resources(open),
            kind(open));
    return new Request(
        id,
        who,
        open.getPriority(),
        requirements,
        Set.copyOf(open.getAvoidList()),
        open.getHoldMillis(),
        open.getLsfJob());
  }

  /**
   * A home's request for one of its jobs. Only here do {@code spare} and {@code displaced} count.
   */
  public static Request forBatchJob(String id, Who who, Wire.OpenSession open, String jobId) {
    return fromWire(id, who, open)
        .forBatchJob(new RequestKind.BatchJob(jobId, open.getSpare(), !open.getDisplaced()));
  }

  private static RequestKind kind(Wire.OpenSession open) {
    if (open.getAllocationSecret().isEmpty()) {
      return RequestKind.SESSION;
    }
    String name = allocationName(open.getAllocationSecret());
    return open.getAllocateTokens() > 0
        ? new RequestKind.Allocation(name, open.getAllocateTokens())
        : new RequestKind.InAllocation(name);
  }

  private static Map<String, Integer> resources(Wire.OpenSession open) {
    Map<String, Integer> counts = new HashMap<>();
    for (Wire.ResourceCount asked : open.getResourcesList()) {
      if (!ResourceCounts.isName(asked.getName())
          || asked.getCount() < 1
          || asked.getCount() > ResourceCounts.MAX_COUNT
          || counts.put(asked.getName().toLowerCase(Locale.ROOT), asked.getCount()) != null) {
        throw new Refusal(
            ErrorCode.INVALID,
            "each resource needs a name of its own, of up to 39 letters, digits and '_', and a count from 1 to "
                + ResourceCounts.MAX_COUNT);
      }
    }
    return counts;
  }

  /** A digest, so that the secret is in no node's status and on no link between nodes. */
  private static String allocationName(String secret) {
    try {
      return HexFormat.of()
          .formatHex(
              MessageDigest.getInstance("SHA-256").digest(secret.getBytes(StandardCharsets.UTF_8)),
              0,
              16);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
