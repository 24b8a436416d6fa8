package coptcluster.protocol;

import coptcluster.model.run.StopReason;
import java.util.Optional;
import java.util.regex.Pattern;

/** Why a job was stopped, on the wire and in the job store. */
public final class StopReasons {
  private static final Pattern OWN_LIMIT =
      Pattern.compile("(MemLimit|the session's memory reservation) of \\S+ MB");

  private StopReasons() {}

  public static Wire.JobSummary.Builder set(Wire.JobSummary.Builder summary, StopReason reason) {
    return summary
        .setStoppedBy(reason.text())
        .setNodeLeaving(reason.kind() == StopReason.Kind.SHUTDOWN)
        .setStopKind(toWire(reason.kind()));
  }

  public static Wire.StopKind toWire(StopReason.Kind kind) {
    return switch (kind) {
      case CLIENT -> Wire.StopKind.STOP_KIND_CLIENT;
      case OWN_LIMIT -> Wire.StopKind.STOP_KIND_OWN_LIMIT;
      case ABSENCE -> Wire.StopKind.STOP_KIND_ABSENCE;
      case SHUTDOWN -> Wire.StopKind.STOP_KIND_SHUTDOWN;
      case DISPLACED -> Wire.StopKind.STOP_KIND_DISPLACED;
      case OTHER -> Wire.StopKind.STOP_KIND_OTHER;
    };
  }

  /** Empty if the job ran to its end. */
  public static Optional<StopReason> of(Wire.JobSummary summary) {
    StopReason.Kind kind =
        switch (summary.getStopKind()) {
          case STOP_KIND_UNSPECIFIED -> kindInWords(summary);
          case STOP_KIND_CLIENT -> StopReason.Kind.CLIENT;
          case STOP_KIND_OWN_LIMIT -> StopReason.Kind.OWN_LIMIT;
          case STOP_KIND_ABSENCE -> StopReason.Kind.ABSENCE;
          case STOP_KIND_SHUTDOWN -> StopReason.Kind.SHUTDOWN;
          case STOP_KIND_DISPLACED -> StopReason.Kind.DISPLACED;
          case STOP_KIND_OTHER, UNRECOGNIZED -> StopReason.Kind.OTHER;
        };
    return summary.getStoppedBy().isEmpty()
        ? Optional.empty()
        : Optional.of(new StopReason(kind, summary.getStoppedBy()));
  }

  /** The words are all that release 0.1.0 stored of a stop, and all that its nodes send. */
  private static StopReason.Kind kindInWords(Wire.JobSummary summary) {
    String words = summary.getStoppedBy();
    if (summary.getNodeLeaving()) {
      return StopReason.Kind.SHUTDOWN;
    }
    return switch (words) {
      case "client" -> StopReason.Kind.CLIENT;
      case "OrphanLimit", "loss of the client's connection" -> StopReason.Kind.ABSENCE;
      default ->
          OWN_LIMIT.matcher(words).matches() ? StopReason.Kind.OWN_LIMIT : StopReason.Kind.OTHER;
    };
  }
}
