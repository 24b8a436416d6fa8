package coptcluster.capi;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.NativeClient;
import coptcluster.protocol.Protocol;
import coptcluster.testing.Prerequisites;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The crate's own checks, so that one command tests the whole product. They use the release
 * profile, whose dependencies the build has compiled already.
 */
@Timeout(value = 16, unit = TimeUnit.MINUTES)
class CrateIT {
  @Test
  void itsUnitTestsPass() {
    // To optimise the crate's own code would take far longer than the tests do.
    String ownCode = "--config=profile.release.package.coptcluster.";
    String[] test = {
      "test", "--release", "--locked", ownCode + "opt-level=0", ownCode + "debug-assertions=true"
    };

    assertThat(NativeClient.cargo(test)).containsPattern("test result: ok. [1-9]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "fmt --check",
        "fmt --check --manifest-path fuzz/Cargo.toml",
        "clippy --release --locked --all-targets -- -D warnings"
      })
  void itsLintersPass(String arguments) {
    Prerequisites.fromEnvironment("COPTCLUSTER_TEST_RUST_LINTERS", "cargo with its linters");

    NativeClient.cargo(arguments.split(" ", -1));
  }

  @Test
  void itsVersionIsTheProducts() {
    assertThat(NativeClient.crate().resolve("Cargo.toml"))
        .content()
        .contains("\nversion = \"" + Protocol.productVersion() + "\"\n");
  }
}
