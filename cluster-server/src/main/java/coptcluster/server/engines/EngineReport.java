package coptcluster.server.engines;

import coptcluster.engine.catalogue.Listing;
import coptcluster.model.Parameters;
import coptcluster.model.run.EngineVersion;
import coptcluster.server.command.Reply;
import coptcluster.settings.Notice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Puts a scan's findings into words, for the log and for {@code getinfo}. */
final class EngineReport {
  private static final String SIZE_LIMITED = "no licence: size-limited, for non-commercial use";

  private EngineReport() {}

  static List<Notice> notices(Listing listing) {
    List<Notice> notices = new ArrayList<>();
    for (Listing.Usable copt : listing.versions()) {
      notices.add(
          copt.sizeLimited()
              ? Notice.warning(title(copt) + " is ready, with " + SIZE_LIMITED)
              : Notice.info(title(copt) + " is ready"));
    }
    listing.faults().forEach(fault -> notices.add(Notice.warning("skipped " + fault)));
    return notices;
  }

  /** The manual's lines first, as scripts match them. */
  static void addInfo(Reply reply, Listing listing, EngineVersion highs, String defaultEngine) {
    reply.line("  # of installed COPT versions is " + listing.versions().size());
    List<Map<String, Object>> versions = new ArrayList<>();
    for (Listing.Usable copt : listing.versions()) {
      String place = copt.engine() instanceof ResidentCopt ? "daemon" : "worker";
      reply.line(
          "    %s  runs in %s%s"
              .formatted(
                  title(copt),
                  place.equals("daemon") ? "the daemon" : "workers",
                  copt.sizeLimited() ? ", " + SIZE_LIMITED : ""));
      boolean capped =
          place.equals("worker") || copt.engine().parameter(Parameters.MEM_LIMIT).isPresent();
      reply.line(
          capped
              ? "      its memory can be capped"
              : "      its memory cannot be capped, as it has no MemLimit and [Solver] Isolation is daemon");
      versions.add(
          Map.of(
              "version",
              copt.engine().version().version(),
              "runsIn",
              place,
              "canBeCapped",
              capped,
              "sizeLimited",
              copt.sizeLimited()));
    }
    listing.faults().forEach(fault -> reply.line("  Skipped " + fault));
    reply
        .line("  Bundled engine: HiGHS v" + highs.version())
        .line("  Default engine: " + defaultEngine)
        .fact("engines", all(listing, highs).stream().map(EngineVersion::toString).toList())
        .fact("defaultEngine", defaultEngine)
        .fact("copt", versions)
        .fact("skippedEngines", listing.faults().stream().map(Listing.Fault::toString).toList());
  }

  /** Newest COPT first. */
  static List<EngineVersion> all(Listing listing, EngineVersion highs) {
    return Stream.concat(
            listing.versions().stream().map(copt -> copt.engine().version()), Stream.of(highs))
        .toList();
  }

  private static String title(Listing.Usable copt) {
    return "COPT v" + copt.engine().version().version();
  }
}
