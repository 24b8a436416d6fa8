package coptcluster.server.engines;

import coptcluster.engine.catalogue.Catalogue;
import coptcluster.engine.catalogue.CoptInstaller;
import coptcluster.engine.catalogue.Listing;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Refusal;
import coptcluster.server.command.Reply;
import coptcluster.settings.Notice;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The versions of COPT that the administrator has installed, under the node's licence. */
final class CoptProvider implements EngineProvider {
  private static final String SIZE_LIMITED = "no licence: size-limited, for non-commercial use";

  private final LicenseSettings license;
  private final CoptPlacement placement;
  private final CoptInstaller installer;
  private final Catalogue<CoptInstaller.Version> catalogue;
  private volatile Listing<CoptInstaller.Version> listing = Listing.empty();

  CoptProvider(Providers.Site site) {
    license = site.settings().license();
    placement = new CoptPlacement(site.workers(), site.settings().isolation());
    installer = new CoptInstaller(site.copies(), license::current, placement);
    catalogue = new Catalogue<>(site.installed(), installer, InstantSource.system());
  }

  /**
   * A folder claims the default even when it is broken: nobody who installed COPT expects HiGHS.
   */
  @Override
  public Findings scan() throws InterruptedException {
    Listing<CoptInstaller.Version> found = catalogue.scan();
    listing = found;
    List<Version> versions =
        found.versions().stream()
            .map(copt -> new Version(copt.engine(), List.of(announcement(copt))))
            .toList();
    return new Findings(versions, found.faults(), found.hasFolders(), Optional.empty());
  }

  private static Notice announcement(CoptInstaller.Version copt) {
    return copt.sizeLimited()
        ? Notice.warning(title(copt) + " is ready, with " + SIZE_LIMITED)
        : Notice.info(title(copt) + " is ready");
  }

  @Override
  public List<Notice> checkSettings() {
    Optional<Listing.Fault> failed = installer.failedLicense(listing);
    if (failed.isPresent()) {
      throw new Refusal(ErrorCode.CONFIGURATION, failed.get().toString());
    }
    return license.notices();
  }

  /** These are the manual's lines, which scripts match. */
  @Override
  public void addInfo(Reply reply) {
    List<CoptInstaller.Version> installed = listing.versions();
    reply.line("  # of installed COPT versions is " + installed.size());
    List<Map<String, Object>> versions = new ArrayList<>();
    for (CoptInstaller.Version copt : installed) {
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
    reply.fact("copt", versions);
  }

  private static String title(CoptInstaller.Version copt) {
    return "COPT v" + copt.engine().version().version();
  }

  /** Gives the licences back. */
  @Override
  public void close() {
    placement.close();
  }
}
