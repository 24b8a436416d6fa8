package coptcluster.server.provision.root;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.server.config.ConfigFile;
import coptcluster.settings.IniFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProvisionSettingsTest {
  private static ConfigFile config(String... lines) {
    Map<String, String> values = new HashMap<>(Map.of("Backend", "Slurm"));
    for (String line : lines) {
      String[] parts = line.split("=", 2);
      values.put(parts[0], parts[1]);
    }
    return new ConfigFile(
        IniFile.empty().override("cls.ini", "Provision", values), Path.of(""), Optional.empty());
  }

  static ProvisionSettings read(String... lines) {
    return ProvisionSettings.read(config(lines), false).orElseThrow();
  }

  @Test
  void aNodesSizeFollowsItsTokens() {
    ProvisionSettings settings = read("TokensPerNode = 3");

    assertThat(settings.cpus()).isEqualTo(3);
    assertThat(settings.memoryMegabytes()).isEqualTo(12_288);
  }

  @ParameterizedTest
  @CsvSource({
    "3600, PT1H",
    "0:01:30, PT90S",
    "4:00:00, PT4H",
    "48:30:05, PT48H30M5S",
    "2-01:00:00, PT49H"
  })
  void wallTimeIsSecondsOrOnAClock(String text, Duration expected) {
    assertThat(read("WallTime = " + text).wallTime()).isEqualTo(expected);
  }

  @Test
  void quotesGroupArgumentsAndNothingIsExpanded() {
    assertThat(read("SubmitArgs = -p  a,b --comment=\"it's $HOME\" -C 'x&y'").submitArguments())
        .containsExactly("-p", "a,b", "--comment=it's $HOME", "-C", "x&y");
  }

  @Test
  void optionsThatOnlyResembleReservedOnesPass() {
    assertThat(
            read("SubmitArgs = -Hp test --mem-bind local --wait-all-nodes=1 -Aann")
                .submitArguments())
        .hasSize(6);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "WallTime = 4:00 | hours:mm:ss",
        "WallTime = 4h | hours:mm:ss",
        "WallTime = 0:00:59 | from a minute",
        "WallTime = 720 | write 0:12:00 for 720 seconds, or 12:00:00 for 720 minutes",
        "WallTime = 2880 | write 0:48:00 for 2880 seconds, or 48:00:00 for 2880 minutes",
        "SubmitArgs = solve | options of sbatch",
        "SubmitArgs = --comment='a | not closed",
        "SubmitArgs = -t30 | set WallTime",
        "SubmitArgs = -p a --mem=4G | set MemPerNodeMB",
        "SubmitArgs = --array=1-9 | one named job",
        "SubmitArgs = --arr=1-9 | one named job",
        "SubmitArgs = -Ha1-9 | one named job",
        "SubmitArgs = --uid=ann | one named job",
        "SubmitArgs = --comment=my job | 'job' is none",
        "SubmitArgs = -p solve job.sh | 'job.sh' is none",
        "SubmitArgs = --hold -- -p solve | '--' is none",
        "SubmitArgs = --hold : -p solve | ':' is none",
        "SubmitArgs = -M other | one named job",
      })
  void aBadValueNamesTheWayOut(String line, String advice) {
    assertThatThrownBy(() -> read(line)).hasMessageContainingAll(line, advice);
  }

  @Test
  void onlyARootMayGrow() {
    assertThatThrownBy(() -> ProvisionSettings.read(config(), true))
        .hasMessageContaining("set it at the root");
  }
}
