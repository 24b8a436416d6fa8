package coptcluster.installation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import coptcluster.kit.NativeClient;
import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.protocol.Protocol;
import coptcluster.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked and used as its readme says. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ArchiveIT {
  private static final String NAME = "copt-cluster-" + Protocol.productVersion();

  private static Sandbox sandbox;

  private static Path archive(String format) {
    return Prerequisites.checkout().resolve("distribution/target/" + NAME + "." + format);
  }

  /** Once, so the tests that need the folder as it was unpacked come first. */
  @BeforeAll
  static void unpack(@TempDir Path folder) throws IOException {
    assumeTrue(System.getProperty("quick") == null, "a quick build makes no archive");
    sandbox = new Sandbox(folder);
    sandbox.shell("tar -xzf \"$1\" -C home/ --strip-components=1", archive("tar.gz"));
  }

  @Test
  void servesASolveAsAnOrdinaryUserWithoutMaven() throws IOException {
    sandbox.shell("chmod 1777 home/ home/data");
    Path shipped = sandbox.home().resolve("cls.ini");
    Files.writeString(
        shipped,
        Files.readString(shipped)
            .replaceAll("(?m)^Port = (7878|7880)", "Port = 0")
            .replaceFirst("(?m)^Bind =", "Bind = 127.0.0.1")
            // The machine's memory may be mostly in other use.
            .replaceAll("(?m)^(MemSoft|MemHard|MemFatal) = .*", "$1 = 0.99"));
    assertThat(shipped).content().contains("Bind = 127.0.0.1");

    try (TestDaemon daemon =
        TestDaemon.start(sandbox.root(), sandbox.unprivileged("copt_cluster"))) {
      sandbox.shell("chmod a+r client.ini");
      String model = "home/docs/examples/warehouses.lp";
      Program.Ended solve = Program.run(sandbox.unprivileged("copt_cmd", "solve", model, "--json"));

      assertThat(solve.json().get("status").asText()).isEqualTo("OPTIMAL");
      assertThat(daemon.program().handle().info().user().orElseThrow()).isNotEqualTo("root");
      daemon.program().signal("TERM");
      Program.Ended stopped = daemon.program().awaitEnd();
      assertThat(stopped.code()).isZero();
      assertThat(stopped.all()).contains(sandbox.realHome() + "/cls.ini").doesNotContain("[Error]");
    }
    assertThat(sandbox.home().resolve("logs/copt_cluster.log")).isNotEmptyFile();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void theCExampleBuildsAndSolvesAsItsPageSays(@TempDir Path folder) throws IOException {
    NativeClient.home();
    Prerequisites.program("cc");
    String page = Files.readString(sandbox.home().resolve("docs/c-api.md"));
    Matcher commands = Pattern.compile("(?s)```sh\n(.*?)```").matcher(page);
    assertThat(commands.find()).isTrue();

    try (TestDaemon daemon = TestDaemon.start(folder)) {
      String output =
          sandbox.shell(
              "export COPT_LICENSE_DIR=$1; cd home; " + commands.group(1), daemon.folder());

      assertThat(output).endsWith("9 of bread and 5 of cake earn 495\n");
    }
    sandbox.shell("rm home/bakery");
  }

  @Test
  @Order(2)
  void runsTheDemonstrationWhereItCannotWrite() {
    Program.Ended demo = Program.run(sandbox.unprivileged("copt_cluster", "--demo"));

    assertThat(demo.code()).as(demo.all()).isZero();
    assertThat(demo.out()).contains("Status: OPTIMAL", "available tokens is 3 / 3");
  }

  @Test
  void isNotTakenForACheckoutBecauseOfFilesAddedToItsFolder() {
    sandbox.shell("cd home; mkdir config; : >pom.xml; echo 'exit 9' >config/launch.sh");

    assertThat(Program.run(sandbox.unprivileged("copt_clstool", "--version")).out())
        .startsWith("copt_clstool ");
  }

  @Test
  @Order(1)
  void bothFormatsHoldEverythingForEveryPlatform() throws IOException {
    List<String> files = sandbox.shell("cd home; find . -type f | cut -c3-").lines().toList();

    assertThat(files)
        .contains("copt_cluster.bat", "copt_clstool.bat", "copt_cmd.bat", "lib/launch.bat")
        .contains("copt_cluster.service", "copt_cluster.plist", "cls.ini", "clsfilters.ini")
        .contains("elim.copt", "install_highs")
        .contains("readme.txt", "docs/server.md", "licenses/THIRD-PARTY.txt", "client.sample.ini")
        .anyMatch(file -> file.matches("python/coptcluster-.*-py3-none-any\\.whl"))
        .as("the tools would take a client.ini beside them for the user's")
        .doesNotContain("client.ini");
    assertThat(entries(archive("zip")))
        .containsExactlyInAnyOrderElementsOf(files.stream().map(NAME.concat("/")::concat).toList());
    assertThat(entries(sandbox.home().resolve("lib/solver-bridge-engines.jar")))
        .filteredOn(name -> name.contains("/ortools-"))
        .map(name -> name.substring(name.indexOf("/ortools-") + "/ortools-".length()))
        .containsExactlyInAnyOrder(
            "linux-x86-64/libhighs.so.1",
            "linux-aarch64/libhighs.so.1",
            "darwin-x86-64/libhighs.1.dylib",
            "darwin-aarch64/libhighs.1.dylib",
            "win32-x86-64/highs.dll",
            "linux-x86-64/libscip.so.10.0",
            "linux-x86-64/libz.so.1",
            "linux-aarch64/libscip.so.10.0",
            "linux-aarch64/libz.so.1",
            "darwin-x86-64/libscip.10.0.dylib",
            "darwin-x86-64/libz.1.dylib",
            "darwin-aarch64/libscip.10.0.dylib",
            "darwin-aarch64/libz.1.dylib",
            "win32-x86-64/libscip.dll",
            "win32-x86-64/zlib1.dll");
    assertThat(Program.run(sandbox.launcher("copt_cluster", "--print-service", "systemd")).out())
        .contains("ExecStart=\"" + sandbox.realHome().replace("%", "%%") + "/copt_cluster\"\n");
  }

  @Test
  void noLauncherTouchesTheVendorsVariable() {
    assertThat(sandbox.shell("cd home; cat copt_cluster copt_clstool copt_cmd *.bat lib/launch.*"))
        .contains("-Dcoptcluster.home=")
        .doesNotContain("COPT_HOME");
  }

  private static List<String> entries(Path file) throws IOException {
    try (ZipFile zip = new ZipFile(file.toFile())) {
      return zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).toList();
    }
  }
}
