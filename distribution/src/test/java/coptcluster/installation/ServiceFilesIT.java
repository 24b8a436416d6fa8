package coptcluster.installation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import coptcluster.kit.Program;
import coptcluster.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The service files, as systemd and a plist parser read them. No service is started. */
class ServiceFilesIT {
  private Sandbox sandbox;

  @BeforeEach
  void install(@TempDir Path folder) throws IOException {
    sandbox = new Sandbox(folder);
    sandbox.copyBuild();
    Files.writeString(
        sandbox.home().resolve("own.ini"), "[Main]\nDataFolder = " + folder.resolve("elsewhere"));
  }

  /** Its {@code --config} has the awkward folder in its path. */
  private Path print(String manager, String file) throws IOException {
    sandbox.shell(
        "home/copt_cluster --print-service $1 --config \"$(cat name)/own.ini\" >$2", manager, file);
    assertThat(Files.readString(sandbox.root().resolve(file))).doesNotContain("/path/to");
    return sandbox.root().resolve(file);
  }

  @Test
  void systemdAcceptsTheUnitAndReadsItsPathsBack() throws IOException {
    String analyze = Prerequisites.program("systemd-analyze").toString();
    Path unit = print("systemd", "copt_cluster.service");
    ProcessBuilder verify = new ProcessBuilder(analyze, "verify", unit.toString());

    Program.Ended verdict = Program.run(verify);
    assertThat(verdict.code()).as(verdict.all()).isZero();
    assertThat(verdict.all()).as("a key that it ignores").doesNotContain("copt_cluster");

    verify.environment().put("SYSTEMD_LOG_LEVEL", "debug"); // Prints the unit as parsed.
    String home = sandbox.realHome();
    assertThat(Program.run(verify).out())
        .contains("WorkingDirectory: " + home + "\n", "KillMode: mixed", "User: copt")
        // Or COPT would see no GPU.
        .contains("PrivateDevices: no", "DevicePolicy: auto")
        .doesNotContain("DeviceAllow:")
        .contains("ReadWritePaths: " + home + " " + sandbox.root().resolve("elsewhere") + "\n");
    assertThat(Files.readString(unit)).contains("100%%h & $$co/own.ini\"\n");
  }

  @Test
  void aPlistParserReadsThePathsBack() throws IOException {
    JsonNode plist = parse(print("launchd", "copt_cluster.plist"));

    String home = sandbox.realHome();
    assertThat(plist.get("ProgramArguments"))
        .map(JsonNode::asText)
        .containsExactly(home + "/copt_cluster", "--config", home + "/own.ini");
    assertThat(plist.get("WorkingDirectory").asText()).isEqualTo(home);
    assertThat(plist.get("Umask").asInt()).isEqualTo(0b000_111_111);
    assertThat(plist.get("UserName").asText()).isNotEmpty().isNotEqualTo("root");
    assertThat(parse(sandbox.home().resolve("config/copt_cluster.plist")).fieldNames())
        .toIterable()
        .containsExactlyElementsOf(plist::fieldNames);
  }

  @Test
  void refusesWhatItCannotWrite() {
    Program.Ended unknown = Program.run(sandbox.launcher("copt_cluster", "--print-service", "rc"));
    sandbox.shell("mkdir \"it's\"; : >\"it's/cls.ini\"");
    Program.Ended quote =
        Program.run(
            sandbox.launcher("copt_cluster", "--print-service=systemd", "--config=it's/cls.ini"));

    assertThat(unknown.code()).isEqualTo(2);
    assertThat(unknown.err()).contains("systemd or launchd");
    assertThat(quote.code()).isEqualTo(2);
    assertThat(quote.err()).contains("systemd cannot use a path with a quote");
    assertThat(quote.out()).isEmpty();
  }

  private static JsonNode parse(Path plist) {
    String python = Prerequisites.program("python3").toString();
    String script =
        "import json, plistlib, sys; print(json.dumps(plistlib.load(open(sys.argv[1], 'rb'))))";
    return Program.run(new ProcessBuilder(python, "-c", script, plist.toString())).json();
  }
}
