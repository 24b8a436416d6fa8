package coptcluster.server.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Refusal;
import coptcluster.server.host.HostLimits;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.Requirements;
import coptcluster.settings.IniFile;
import coptcluster.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetsTest {
  private static final HostLimits HOST = new HostLimits(8, 4000);
  private static final Inventory NODE = new Inventory(3, 8, 0, List.of(), "", Set.of());

  @TempDir Path folder;
  private final List<String> told = new ArrayList<>();

  private MemorySettings settings(String keys) throws IOException {
    Path file =
        Files.writeString(folder.resolve("cls.ini"), "[Memory]\n" + keys.replace(", ", "\n"));
    return MemorySettings.read(IniFile.read(file).section("Memory"));
  }

  @ParameterizedTest
  @CsvSource({"1, 5461", "2, 5461", "3, 5461", "4, 4096", "16, 1024", "1000000, 1"})
  void theDefaultsGiveTheManualsCaps(int sessions, long cap) throws IOException {
    assertThat(settings("MemPhysicalMB = 16384").budget(HOST).capMegabytes(sessions))
        .isEqualTo(cap);
  }

  @Test
  void capsOfSessionsThatJoinOneByOneAddUpPastTheBudget() throws IOException {
    MemoryBudget budget =
        settings("MemUsableRatio = 0.75, MemInflation = 1.5, MemOvercommit = 1").budget(HOST);
    assertThat(budget.megabytes()).isEqualTo(2000);
    assertThat(IntStream.rangeClosed(1, 4).mapToLong(budget::capMegabytes))
        .containsExactly(1000L, 1000L, 666L, 500L);
  }

  @Test
  void theShippedFileHoldsTheDefaults() throws IOException {
    IniFile shipped = IniFile.read(Prerequisites.checkout().resolve("config/cls.ini"));
    assertThat(MemorySettings.read(shipped.section("Memory")))
        .isEqualTo(settings(""))
        .isEqualTo(
            new MemorySettings(
                true,
                new Watermarks(0.80, 0.92, 0.97),
                EvictionPolicy.LARGEST,
                true,
                0.90,
                1.35,
                1.50,
                0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "MemSoft = 0.95 | but are 0.95, 0.92 and 0.97",
        "MemHard = 0.99 | but are 0.8, 0.99 and 0.97",
        "MemFatal = 97 | MemFatal = 97: it must be a number from 0 to 1",
        "MemSoft = -0.1 | MemSoft = -0.1: it must be a number from 0 to 1",
        "MemInflation = 0 | MemInflation = 0: it must be",
        "MemPhysicalMB = 16G | it must be a whole number",
        "MemEvictPolicy = oldest | largest, longest, youngest, random"
      })
  void aBadValueIsAConfigurationError(String keys, String words) {
    assertThatThrownBy(() -> settings(keys))
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            Refusal.class,
            refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.CONFIGURATION));
  }

  @ParameterizedTest
  @CsvSource({
    "    , 0,   500, the server's memory cap of 500 MB",
    "900 , 0,   500, the server's memory cap of 500 MB",
    "99.5, 0,   500, MemLimit of 99.5 MB",
    "0   , 0,   500, MemLimit of 0 MB",
    "900 , 0,      , MemLimit of 900 MB",
    "    , 800, 500, the session's memory reservation of 800 MB",
    "900 , 200,    , the session's memory reservation of 200 MB",
    "100 , 200, 500, MemLimit of 100 MB",
    "1e20, 0,      , ",
    "    , 0,      , "
  })
  void theSmallerLimitApplies(Double client, long reserved, Long automatic, String expected) {
    Optional<MemoryCap> cap =
        MemoryCap.choose(
            client == null ? OptionalDouble.empty() : OptionalDouble.of(client),
            reserved,
            automatic == null ? OptionalLong.empty() : OptionalLong.of(automatic));
    assertThat(cap.map(MemoryCap::name)).isEqualTo(Optional.ofNullable(expected));
  }

  @ParameterizedTest
  @CsvSource({
    "0, , 2",
    "0, -1, 2",
    "0, 0, 2",
    "0, 1, 1",
    "0, 8, 8",
    "0, -7, -7",
    "5, , 5",
    "5, 3, 3"
  })
  void threadsWithinTheBudgetAreGivenWithoutAWord(int reserved, Double asked, double given) {
    Parameters parameters =
        asked == null ? Parameters.NONE : Parameters.NONE.with("threads", asked);
    assertThat(threads(reserved).apply(parameters, 128, told::add))
        .isEqualTo(Parameters.NONE.with("Threads", given));
    assertThat(told).isEmpty();
  }

  @Test
  void moreThreadsAreLoweredAndTheJobIsTold() {
    assertThat(
            threads(0)
                .apply(Parameters.of(Map.of("Threads", 64.0, "BarThreads", 9.0)), 128, told::add))
        .isEqualTo(Parameters.of(Map.of("Threads", 8.0, "BarThreads", 8.0)));
    assertThat(threads(3).apply(Parameters.NONE.with("Threads", 4), 128, told::add).get("Threads"))
        .hasValue(3);
    assertThat(told)
        .containsExactly(
            "Threads was lowered from 64 to 8, the most that this node gives a job",
            "BarThreads was lowered from 9 to 8, the most that this node gives a job",
            "Threads was lowered from 4 to 3, which is what the session reserved");
  }

  @Test
  void aLargeNodeGivesNoMoreThreadsThanTheEngineTakes() {
    assertThat(
            new ThreadBudget(256, 256, false).apply(Parameters.NONE, 128, told::add).get("Threads"))
        .hasValue(128);
  }

  private static ThreadBudget threads(int reserved) {
    return ThreadBudget.of(new Requirements("", "", reserved, 0), NODE);
  }
}
