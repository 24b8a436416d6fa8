package coptcluster.server.engines;

import coptcluster.engine.SolverRecipe;
import coptcluster.engine.catalogue.Catalogue;
import coptcluster.engine.catalogue.HighsInstaller;
import coptcluster.engine.catalogue.Listing;
import coptcluster.engine.highs.HighsLoader;
import coptcluster.server.command.Reply;
import coptcluster.settings.Notice;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The bundled HiGHS, and the newer ones that the administrator has installed. */
final class HighsProvider implements EngineProvider {
  private static final String TITLE = "HiGHS";

  private final BundledProvider bundled;
  private final Catalogue<HighsInstaller.Version> catalogue;
  private volatile Listing<HighsInstaller.Version> listing = Listing.empty();

  HighsProvider(Providers.Site site) {
    bundled = new BundledProvider(TITLE, HighsLoader::bundled, site.workers());
    HighsInstaller installer = new HighsInstaller(site.copies(), site.workers()::freeEngine);
    catalogue = new Catalogue<>(site.installed(), installer, InstantSource.system());
  }

  @Override
  public Findings scan() throws InterruptedException {
    Listing<HighsInstaller.Version> found = catalogue.scan();
    listing = found;
    List<Version> versions = new ArrayList<>();
    for (HighsInstaller.Version highs : found.versions()) {
      versions.add(new Version(highs.engine(), List.of(Notice.info(title(highs) + " is ready"))));
    }
    versions.addAll(bundled.scan().versions());
    Optional<SolverRecipe> newest =
        found.versions().stream().findFirst().map(HighsInstaller.Version::recipe);
    return new Findings(versions, found.faults(), false, newest.or(bundled.scan()::peer));
  }

  @Override
  public void addInfo(Reply reply) {
    bundled.addInfo(reply);
    listing.versions().forEach(highs -> reply.line("  Installed engine: " + title(highs)));
  }

  private static String title(HighsInstaller.Version highs) {
    return TITLE + " v" + highs.engine().version().version();
  }
}
