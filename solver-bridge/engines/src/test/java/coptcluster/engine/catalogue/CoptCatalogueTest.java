package coptcluster.engine.catalogue;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.engine.Engine;
import coptcluster.engine.copt.CoptFolder;
import coptcluster.engine.copt.CoptLicense;
import coptcluster.engine.copt.CoptSolver;
import coptcluster.engine.copt.CoptTrial;
import coptcluster.engine.local.LocalEngine;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.testing.CoptLibraries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CoptCatalogueTest {
  @TempDir Path folder;
  private Path root;
  private CoptLicense nodeLicense = new CoptLicense.Unconfigured();
  private Instant now = Instant.EPOCH;
  private CoptInstaller installer;
  private Catalogue<CoptInstaller.Version> catalogue;
  private boolean starterFails;

  @BeforeEach
  void makeCatalogue() {
    root = folder.resolve("copt");
    installer = new CoptInstaller(folder.resolve("copies"), () -> nodeLicense, this::start);
    catalogue = new Catalogue<>(root, installer, () -> now);
  }

  private Engine start(CoptFolder copy, CoptTrial.Passed trial) {
    if (starterFails) {
      throw new Refusal(ErrorCode.LICENSE, "no token is free");
    }
    return new LocalEngine(new CoptSolver(copy));
  }

  private Path install(String version, String... macros) throws IOException {
    return CoptLibraries.standIn(root.resolve(version), version, macros);
  }

  private static List<String> versions(Listing<CoptInstaller.Version> listing) {
    return listing.versions().stream().map(usable -> usable.engine().version().version()).toList();
  }

  private static CoptLicense license(Path in, String text) throws IOException {
    CoptLicense.KeyFiles files = CoptLicense.KeyFiles.in(in);
    Files.writeString(files.license(), text);
    Files.writeString(files.key(), "key");
    return files;
  }

  @Test
  void followsFoldersAsTheyComeAndGo() throws Exception {
    assertThat(catalogue.scan().hasFolders()).isFalse();
    Files.createDirectories(root.resolve(".trash"));
    Files.writeString(root.resolve("readme.txt"), "");
    assertThat(catalogue.scan().hasFolders()).isFalse();

    install("7.2.9");
    install("7.2.10");
    assertThat(versions(catalogue.scan())).containsExactly("7.2.10", "7.2.9");

    Files.move(root.resolve("7.2.10"), folder.resolve("retired"));
    assertThat(versions(catalogue.scan())).containsExactly("7.2.9");
  }

  @Test
  void reportsAndSkipsEachKindOfBrokenFolder() throws Exception {
    byte[] whole = Files.readAllBytes(install("8.0.5"));
    Files.write(install("8.0.1"), Arrays.copyOf(whole, 5000));
    install("8.0.2", "CRASH_ON_LOAD");
    Files.write(install("8.0.3"), whole);
    Files.createDirectories(root.resolve("8.0.4"));
    Files.write(root.resolve(CoptLibraries.FILE_NAME), whole);

    Listing<CoptInstaller.Version> listing = catalogue.scan();

    assertThat(versions(listing)).containsExactly("8.0.5");
    assertThat(listing.faults())
        .extracting(Listing.Fault::cause)
        .satisfiesExactly(
            cause -> assertThat(cause).containsAnyOf("half copied", "cannot be loaded"),
            cause -> assertThat(cause).contains("crashed as it started"),
            cause -> assertThat(cause).contains("is COPT 8.0.5; name its folder 8.0.5"),
            cause -> assertThat(cause).startsWith("no library"),
            cause -> assertThat(cause).startsWith("no library"));
    try (Stream<Path> copies = Files.list(folder.resolve("copies"))) {
      assertThat(copies.filter(Files::isDirectory)).hasSize(1);
    }
  }

  @Test
  void keepsTheLoadedCopyUntilItsReplacementIsWhole() throws Exception {
    Path library = install("8.0.5");
    Engine first = catalogue.scan().versions().get(0).engine();
    byte[] whole = Files.readAllBytes(library);

    Files.write(library, Arrays.copyOf(whole, 100));
    Listing<?> during = catalogue.scan();
    Files.write(library, whole);
    Listing<?> after = catalogue.scan();

    assertThat(during.faults()).hasSize(1);
    assertThat(during.versions().get(0).engine()).isSameAs(first);
    assertThat(after.faults()).isEmpty();
    assertThat(after.versions().get(0).engine()).isNotSameAs(first);
  }

  @Test
  void aLicenceInAVersionsFolderWinsAndFailsOnlyIfNoVersionTakesIt() throws Exception {
    install("8.0.5");
    CoptLicense own = license(install("9.0.1").getParent(), "good");
    nodeLicense = license(folder, "of last year");

    Listing<CoptInstaller.Version> listing = catalogue.scan();

    assertThat(listing.versions()).extracting(CoptInstaller.Version::license).containsExactly(own);
    assertThat(installer.failedLicense(listing).orElseThrow().cause())
        .contains("Expired: of last year");
    CoptInstaller.Version other =
        new CoptInstaller.Version(listing.versions().get(0).engine(), nodeLicense, false);
    assertThat(installer.failedLicense(new Listing<>(List.of(other), listing.faults()))).isEmpty();
  }

  @Test
  void takesUpALicenceThatArrivesLater() throws Exception {
    Path library = install("8.0.5");
    assertThat(catalogue.scan().versions().get(0).sizeLimited()).isTrue();

    license(library.getParent(), "good");

    assertThat(catalogue.scan().versions().get(0).sizeLimited()).isFalse();
  }

  @Test
  void triesAFaultAgainAfterAWhile() throws Exception {
    install("8.0.5");
    starterFails = true;
    catalogue.scan();
    starterFails = false;
    assertThat(catalogue.scan().versions()).isEmpty();

    now = now.plus(Catalogue.RETRY_INTERVAL);

    assertThat(versions(catalogue.scan())).containsExactly("8.0.5");
  }
}
