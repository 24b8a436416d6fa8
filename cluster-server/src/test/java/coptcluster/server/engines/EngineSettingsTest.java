package coptcluster.server.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.engine.copt.CoptLicense;
import coptcluster.server.config.ConfigFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EngineSettingsTest {
  private static final String WEB = "[WLS]\nWebLicenseId = 12\nWebAccessKey = a#b;c\n";

  @TempDir Path folder;

  private EngineSettings read(String text) throws IOException {
    ConfigFile config = ConfigFile.at(Files.writeString(folder.resolve("cls.ini"), text));
    EngineSettings settings = EngineSettings.read(config);
    assertThat(config.ini().unknownKeys()).isEmpty();
    assertThat(config.ini().effectiveSettings().toString()).doesNotContain("a#b");
    return settings;
  }

  private CoptLicense license(String text) throws IOException {
    return read(text).license().current();
  }

  @Test
  void theVendorsDefaultsAskForNoLicenceUntilItsFilesExist() throws IOException {
    LicenseSettings settings =
        read("""
            [Licensing]
            LicenseFile = license.dat
            PubkeyFile = license.key
            [WLS]
            WebServer =
            WebLicenseId =
            WebAccessKey =
            WebTokenDuration = 300
            [FLS]
            TokenServer =
            TPort = 7979
            """)
            .license();
    assertThat(settings.current()).isEqualTo(new CoptLicense.Unconfigured());

    Files.createFile(folder.resolve("license.dat"));

    assertThat(settings.current()).isEqualTo(CoptLicense.KeyFiles.in(folder));
  }

  @Test
  void pathsFollowTheManualsRulesWhetherOrNotTheyExist() throws IOException {
    Path elsewhere = folder.resolve("other place/site.key");

    assertThat(license("[Licensing]\nLicenseFile = ./license.dat\nPubkeyFile = " + elsewhere))
        .isEqualTo(new CoptLicense.KeyFiles(Path.of("license.dat").toAbsolutePath(), elsewhere));
    assertThat(license("[Licensing]\nLicenseFile = site.dat\nPubkeyFile =\n"))
        .isEqualTo(
            new CoptLicense.KeyFiles(folder.resolve("site.dat"), folder.resolve("license.key")));
  }

  @Test
  void floatingWinsOverWebWhichWinsOverFiles() throws IOException {
    String files = "[Licensing]\nLicenseFile = site.dat\n";

    assertThat(license(files + WEB))
        .isEqualTo(
            new CoptLicense.Leased(
                Map.of("WebLicenseId", "12", "WebAccessKey", "a#b;c", "WebTokenDuration", "300")));
    assertThat(license(files + WEB + "[FLS]\nTokenServer = localhost\n"))
        .isEqualTo(new CoptLicense.Leased(Map.of("Floating", "localhost", "Port", "7979")));
  }

  @Test
  void halfAWebLicenceIsAWarningAndLeavesTheFilesInCharge() throws IOException {
    for (String half : List.of("WebAccessKey = a#b", "WebLicenseId = 12")) {
      LicenseSettings settings =
          read("[Licensing]\nLicenseFile = site.dat\n[WLS]\n" + half).license();

      assertThat(settings.current()).isInstanceOf(CoptLicense.KeyFiles.class);
      assertThat(settings.notices())
          .singleElement()
          .asString()
          .contains("needs both")
          .doesNotContain("a#b");
    }
  }

  @Test
  void refusesAnUnknownEngine() {
    assertThatThrownBy(() -> read("[Solver]\nDefaultEngine = cplex\n"))
        .hasMessageContaining("DefaultEngine = cplex");
  }

  @Test
  void readsTheSolverKeysInAnyCase() throws IOException {
    EngineSettings settings = read("[solver]\ndefaultengine = COPT:8\nISOLATION = Process\n");

    assertThat(settings.defaultEngine()).isEqualTo("copt:8");
    assertThat(settings.isolation()).isEqualTo(EngineSettings.Isolation.PROCESS);
    assertThat(read("[Solver]\nDefaultEngine = SCIP\n").defaultEngine()).isEqualTo("scip");
  }
}
