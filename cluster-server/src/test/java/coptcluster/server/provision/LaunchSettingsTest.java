package coptcluster.server.provision;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.server.config.ConfigFile;
import coptcluster.server.config.MainSettings;
import coptcluster.server.memory.MemorySettings;
import coptcluster.server.provision.root.ProvisionSettings;
import coptcluster.server.resources.ResourceSettings;
import coptcluster.server.tree.TreeSettings;
import coptcluster.settings.PersonalKey;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class LaunchSettingsTest {
  @TempDir Path folder;

  private LaunchSettings launch(Path logs) {
    return new LaunchSettings(
        PersonalKey.generate("copt-a-b"),
        "head:7878",
        folder.resolve("cls.ini"),
        folder,
        logs,
        "",
        2,
        Map.of("copt", folder.resolve("copt"), "highs", folder.resolve("highs")),
        List.of("copt:8.0.5", "highs:1.12.0"),
        "copt",
        Duration.ofSeconds(5),
        Duration.ofHours(1));
  }

  @Test
  void itPassesThroughTheShellUnchangedWhateverThePathsHold() throws IOException {
    Path launcher = Files.writeString(folder.resolve("it's $a `b`"), "#!/bin/sh\nexec cat\n");
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
    LaunchSettings sent = launch(folder.resolve("a\nEND\n$(b) \\ #c"));

    Process shell = new ProcessBuilder("sh").start();
    try (OutputStream script = shell.getOutputStream()) {
      script.write(sent.script(launcher).getBytes(UTF_8));
    }

    assertThat(LaunchSettings.read(shell.getInputStream())).isEqualTo(sent);
  }

  @Test
  void theNodeDoesNotGetTheRootsLoginToSlurm() throws IOException {
    ProcessBuilder builder = new ProcessBuilder("sh", "-c", scriptThatRuns("env"));
    builder.environment().put("SLURM_JWT", "secret");

    assertThat(new String(builder.start().getInputStream().readAllBytes(), UTF_8))
        .contains("PATH=")
        .doesNotContain("SLURM_JWT");
  }

  private String scriptThatRuns(String program) throws IOException {
    Path launcher = Files.writeString(folder.resolve("launcher"), "#!/bin/sh\nexec " + program);
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
    return launch(folder).script(launcher);
  }

  @Test
  void theNodeTakesTheRootsSettingsButNotThoseOfItsMachine() throws IOException {
    Files.writeString(
        folder.resolve("cls.ini"),
        """
        [main]
        bind = head
        NumToken = 0
        LeaseTime = 7
        [Cluster]
        Advertise = head
        Groups = big
        [Memory]
        MemPhysicalMB = 99
        [Web]
        Port = 7880
        [Resources]
        Cluster = seat:2
        [Provision]
        Backend = slurm
        """);

    ConfigFile config = launch(folder.resolve("logs #1")).config(folder.resolve("own"), "");

    assertThat(MainSettings.read(config))
        .returns("", MainSettings::bind)
        .returns(0, MainSettings::port)
        .returns(2, MainSettings::tokens)
        .returns(folder.resolve("logs #1"), MainSettings::logsFolder)
        .returns(Duration.ofSeconds(7), MainSettings::leaseTime);
    TreeSettings tree = TreeSettings.read(config);
    assertThat(tree.parent().orElseThrow()).hasToString("head:7878");
    assertThat(tree.advertise()).isEmpty();
    assertThat(tree.groups()).containsExactly("big");
    assertThat(MemorySettings.read(config.section("Memory")).physicalMegabytes()).isZero();
    assertThat(ResourceSettings.read(config).stocks()).isEmpty();
    assertThat(ProvisionSettings.read(config, true)).isEmpty();
    assertThat(config.ini().has("Web")).isFalse();
  }
}
