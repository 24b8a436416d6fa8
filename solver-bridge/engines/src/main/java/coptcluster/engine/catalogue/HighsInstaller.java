package coptcluster.engine.catalogue;

import coptcluster.engine.Engine;
import coptcluster.engine.SolverRecipe;
import coptcluster.engine.highs.HighsLoader;
import coptcluster.engine.highs.HighsSolver;
import coptcluster.engine.highs.HighsTrial;
import coptcluster.engine.local.LibraryTrial;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.EngineVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;

/** Starts the versions of HiGHS that are newer than the bundled one. */
public final class HighsInstaller implements Installer<HighsInstaller.Version> {
  /** A version that has started. */
  public record Version(Engine engine, SolverRecipe recipe) implements Listing.Usable {}

  private final Path copies;
  private final Function<SolverRecipe, Engine> starter;

  /** The private copies go to {@code copies}, which the caller deletes once no engine runs. */
  public HighsInstaller(Path copies, Function<SolverRecipe, Engine> starter) {
    this.copies = copies.toAbsolutePath();
    this.starter = starter;
  }

  @Override
  public String libraryName() {
    return HighsTrial.LIBRARY_NAME;
  }

  @Override
  public Version start(Path library) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory(Files.createDirectories(copies), HighsSolver.NAME);
    Path copy = folder.resolve(libraryName());
    try {
      Files.copy(library, copy);
      String version = HighsTrial.run(folder);
      requireWelcome(new EngineVersion(HighsSolver.NAME, version));
      Installation.requireInFolderOf(library, "HiGHS", version);
      SolverRecipe recipe = HighsLoader.installed(copy, version);
      return new Version(starter.apply(recipe), recipe);
    } catch (IOException | InterruptedException | RuntimeException e) {
      LibraryTrial.discard(folder);
      throw e;
    }
  }

  private static void requireWelcome(EngineVersion found) {
    String bundled = HighsSolver.VERSION.version();
    if (HighsSolver.VERSION.isAtLeast(found.version())) {
      throw refused(found, "it is no newer than the bundled " + bundled);
    } else if (found.matches(HighsSolver.NAME + ":1.14")) {
      throw refused(found, "that release gives wrong optima for some MIPs");
    }
  }

  private static Refusal refused(EngineVersion found, String why) {
    return new Refusal(
        ErrorCode.ENGINE_UNAVAILABLE,
        "HiGHS %s is refused, as %s; use install_highs".formatted(found.version(), why));
  }
}
