package coptcluster.installation;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.NativeClient;
import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The build's step for the C client library. Cargo is a script. */
class CoptHomeIT {
  private Sandbox sandbox;
  private Path home;

  @BeforeEach
  void makeCrateAndEarlierBuild(@TempDir Path folder) throws IOException {
    sandbox = new Sandbox(folder, "crate");
    home = folder.resolve("copt-home");
    TestDaemon.write(sandbox.home().resolve("Cargo.toml"), "rust-version = \"1.88\"\n");
    TestDaemon.write(sandbox.home().resolve("include/copt.h"), "header");
    TestDaemon.write(home.resolve("lib/libcopt.so"), "an earlier build");
  }

  private void useAsCargo(String onVersion, String onBuild) {
    TestDaemon.write(
        sandbox.root().resolve("bin/cargo"),
        "#!/bin/sh\nif [ \"$1\" = --version ]; then %s; else %s; fi\n"
            .formatted(onVersion, onBuild));
    sandbox.shell("chmod +x bin/cargo");
  }

  private Program.Ended build() {
    ProcessBuilder builder = NativeClient.builder(sandbox.home(), home);
    builder.environment().put("PATH", sandbox.root().resolve("bin").toString());
    return Program.run(builder);
  }

  @ParameterizedTest
  @CsvSource({
    "1.88.0, libcopt.so, lib/libcopt.so",
    "1.100.1, libcopt.dylib, lib/libcopt.dylib",
    "2.0.0-nightly, copt.dll, bin/copt.dll"
  })
  void putsTheLibraryWhereProgramsForCoptLook(String version, String built, String place) {
    useAsCargo(
        "echo cargo " + version, "mkdir -p target/release; echo $* >target/release/" + built);

    assertThat(build().code()).isZero();
    assertThat(sandbox.shell("cd copt-home; find * -type f").lines())
        .containsExactlyInAnyOrder(place, "include/copt.h");
    assertThat(home.resolve(place)).content().startsWith("build --release --locked");
  }

  @ParameterizedTest
  @CsvSource({
    ", there is none",
    "echo cargo 1.9.0, this is 1.9",
    "echo rustup has no toolchain >&2; exit 1, there is none"
  })
  void goesOnWithoutAUsableCargo(String onVersion, String words) {
    if (onVersion != null) {
      useAsCargo(onVersion, "exit 1");
    }

    Program.Ended ended = build();

    assertThat(ended.code()).as(ended.all()).isZero();
    assertThat(ended.all()).contains("needs cargo 1.88 or later", words).hasLineCount(1);
    assertThat(home).doesNotExist();
  }

  @Test
  void failsIfCargoDoes() {
    useAsCargo("echo cargo 1.88.0", "echo linker not found >&2; exit 101");

    Program.Ended ended = build();

    assertThat(ended.code()).isEqualTo(1);
    assertThat(ended.err()).contains("linker not found", "take cargo off the PATH");
    assertThat(home).doesNotExist();
  }
}
