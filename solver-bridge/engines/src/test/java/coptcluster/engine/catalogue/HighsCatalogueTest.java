package coptcluster.engine.catalogue;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.engine.common.BundledLibrary;
import coptcluster.engine.highs.HighsSolver;
import coptcluster.engine.highs.HighsTrial;
import coptcluster.engine.local.LocalEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The other versions are the bundled library, with another number written into it. */
class HighsCatalogueTest {
  @TempDir Path folder;

  private Path install(String name, String version) throws IOException {
    String bundled = Files.readString(BundledLibrary.HIGHS.unpack(Path.of("target")), ISO_8859_1);
    Path home = Files.createDirectories(folder.resolve("highs").resolve(name));
    return Files.writeString(
        home.resolve(HighsTrial.LIBRARY_NAME),
        bundled.replace(HighsSolver.VERSION.version() + "\0", version + "\0"),
        ISO_8859_1);
  }

  @Test
  @DisabledOnOs(value = OS.MAC, disabledReason = "it loads no library whose signature is broken")
  void takesNewerVersionsAndSaysWhyItSkipsTheRest() throws Exception {
    install("1.11.0", "1.11.0");
    install("1.14.2", "1.14.2");
    install("1.15.1", "1.15.1");
    install("1.16.1", "1.16.1");
    Files.writeString(install("1.17.0", "1.17.0"), "half a library");
    install("new", "1.18.0");
    Path copies = folder.resolve("copies");
    HighsInstaller installer = new HighsInstaller(copies, recipe -> new LocalEngine(recipe.load()));

    Listing<HighsInstaller.Version> listing =
        new Catalogue<>(folder.resolve("highs"), installer, InstantSource.system()).scan();

    assertThat(listing.versions())
        .extracting(version -> version.recipe().load())
        .extracting(solver -> solver.version().toString())
        .containsExactly("highs:1.16.1", "highs:1.15.1");
    assertThat(listing.faults())
        .extracting(Listing.Fault::cause)
        .satisfiesExactly(
            cause -> assertThat(cause).contains("no newer than the bundled 1.12.0"),
            cause -> assertThat(cause).contains("1.14.2 is refused", "wrong optima"),
            cause -> assertThat(cause).startsWith("cannot load HiGHS"),
            cause -> assertThat(cause).contains("name its folder 1.18.0"));
    try (Stream<Path> kept = Files.list(copies)) {
      assertThat(kept).hasSize(2);
    }
  }
}
