package coptcluster.server.admission;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.server.scheduling.Request;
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

  public static Request fromWire(String id, Who who, Wire.OpenSession wish) {
    if (wish.getPriority() < 0 || wish.getPriority() > Protocol.MAX_PRIORITY) {
      throw new Refusal(ErrorCode.INVALID, "Priority must be from 0 to " + Protocol.MAX_PRIORITY);
    } else if (wish.getThreads() < 0
        || wish.getMemoryMegabytes() < 0
        || wish.getAvoidCount() > MAX_AVOIDED
        || wish.getResourcesCount() > ResourceCounts.MAX_KINDS
        || wish.getAllocateTokens() < 0
        || wish.getAllocateTokens() > Protocol.MAX_ALLOCATED_TOKENS
        || wish.getSerializedSize() > Protocol.MAX_HANDSHAKE_FRAME_BYTES) {
      throw new Refusal(
          ErrorCode.LIMIT_EXCEEDED, "a name or a number in the request for a session is too large");
    } else if (wish.getAllocateTokens() > 0
        && (wish.getAllocationSecret().isEmpty() || wish.getResourcesCount() > 0)) {
      throw new Refusal(
          ErrorCode.INVALID,
          "an allocation needs a secret, and leaves counted resources to its sessions");
    }
    Requirements requirements =
        new Requirements(
            wish.getEngine().toLowerCase(Locale.ROOT),
            wish.getGroup(),
            wish.getThreads(),
            wish.getMemoryMegabytes(),
            resources(wish),
            allocationName(wish.getAllocationSecret()),
            wish.getAllocateTokens());
    return new Request(
        id,
        who,
        wish.getPriority(),
        requirements,
        Set.copyOf(wish.getAvoidList()),
        wish.getHoldMillis(),
        wish.getLsfJob());
  }

  private static Map<String, Integer> resources(Wire.OpenSession wish) {
    Map<String, Integer> counts = new HashMap<>();
    for (Wire.ResourceCount asked : wish.getResourcesList()) {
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
      return secret.isEmpty()
          ? ""
          : HexFormat.of()
              .formatHex(
                  MessageDigest.getInstance("SHA-256")
                      .digest(secret.getBytes(StandardCharsets.UTF_8)),
                  0,
                  16);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
