package coptcluster.server.memory;

import coptcluster.model.run.StopReason;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The memory that one job may use, and who says so. */
record MemoryCap(double megabytes, Source source) {
  enum Source {
    CLIENT("MemLimit", "raise MemLimit to let it go further"),
    RESERVATION("the session's memory reservation", "reserve more when the session opens"),
    SERVER(
        "the server's memory cap",
        "reserve more when the session opens (--mem), or ask the administrator for addmemexempt");

    private final String label;
    private final String wayOut;

    Source(String label, String wayOut) {
      this.label = label;
      this.wayOut = wayOut;
    }
  }

  /** COPT's default for {@code MemLimit}. */
  private static final double NO_LIMIT = 1e20;

  /**
   * A reservation takes the place of the automatic cap, and the client's own limit can only lower
   * either. A limit that makes no sense is left for the engine to refuse.
   */
  static Optional<MemoryCap> choose(
      OptionalDouble client, long reservedMegabytes, OptionalLong automatic) {
    MemoryCap server =
        reservedMegabytes > 0
            ? new MemoryCap((double) reservedMegabytes, Source.RESERVATION)
            : automatic.isPresent()
                ? new MemoryCap((double) automatic.getAsLong(), Source.SERVER)
                : null;
    double asked = client.orElse(NO_LIMIT);
    return asked >= (server == null ? NO_LIMIT : server.megabytes)
        ? Optional.ofNullable(server)
        : Optional.of(new MemoryCap(asked, Source.CLIENT));
  }

  StopReason stopReason() {
    return new StopReason(
        source == Source.SERVER ? StopReason.Kind.OTHER : StopReason.Kind.OWN_LIMIT, name());
  }

  String name() {
    return source.label
        + " of "
        + BigDecimal.valueOf(megabytes).stripTrailingZeros().toPlainString()
        + " MB";
  }

  /** The warning for a job that it stopped. */
  String explanation(@Nullable Double peakMegabytes) {
    String peak =
        peakMegabytes == null ? "" : ", at a peak of " + (long) Math.ceil(peakMegabytes) + " MB";
    return "the job reached " + name() + peak + "; " + source.wayOut;
  }
}
