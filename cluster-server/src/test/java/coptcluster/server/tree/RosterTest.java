package coptcluster.server.tree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RosterTest {
  private long now;
  private final Roster roster = new Roster(() -> now, () -> Instant.ofEpochMilli(now), () -> {});

  private static void hear(Roster roster, String... route) {
    roster.heard(List.of(route), Statuses.of(route[route.length - 1], 0, 1));
  }

  private static List<String> lost(Roster roster) {
    return roster.lost().stream().map(node -> node.address() + " " + node.loss().reason()).toList();
  }

  @Test
  void aLostNodeTakesItsBranchAlongAndEachStaysUntilItReturns() {
    hear(roster, "mid-1");
    hear(roster, "mid-1", "leaf-1");
    hear(roster, "side-1");
    now = 60_000;
    roster.departed(List.of("mid-1"), "it fell silent", false);
    now = 90_000;
    roster.departed(List.of("mid-1"), "its link has ended", false);

    assertThat(lost(roster))
        .containsExactly(
            "mid:1 it fell silent", "leaf:1 it was cut off when mid:1 above it was lost");
    assertThat(roster.lost().get(0).loss().since()).isEqualTo("1970-01-01T00:01:00Z");
    hear(roster, "mid-2");
    assertThat(roster.lost()).extracting(Member::name).containsExactly("leaf");
  }

  @Test
  void theEndOfAnOldLinkDoesNotLoseANodeThatHasMovedOrRestarted() {
    hear(roster, "mid-1", "leaf-1");
    hear(roster, "side-1");
    hear(roster, "leaf-1");
    hear(roster, "side-2");
    roster.departed(List.of("mid-1", "leaf-1"), "", true);
    roster.departed(List.of("side-1"), "it was shut down", false);

    assertThat(roster.members()).extracting(Member::name).containsExactly("leaf", "side");
    assertThat(roster.lost()).isEmpty();
  }

  @Test
  void aNodeSetUpAfreshTakesThePlaceOfTheLostOneAtItsAddress() {
    hear(roster, "old-1");
    roster.departed(List.of("old-1"), "it was shut down", false);
    roster.joined("new-1", "old:1", false);
    assertThat(roster.members()).extracting(Member::name).containsExactly("new");
  }

  @Test
  void aNodeIsSilentAfterTwoReportsAndTwoSeconds() {
    hear(roster, "a-1");
    assertThat(roster.members().get(0).isSilent(6_000)).isFalse();
    assertThat(roster.members().get(0).isSilent(6_001)).isTrue();
  }

  @Test
  void theLostAreLimited() {
    for (now = 0; now <= Roster.MAX_LOST; now++) {
      roster.joined("n" + now + "-1", "n" + now + ":1", true);
      roster.departed(List.of("n" + now + "-1"), "it fell silent", false);
    }
    assertThat(roster.lost())
        .hasSize(Roster.MAX_LOST)
        .extracting(Member::name)
        .doesNotContain("n0");
  }

  @Test
  void afterARestartEveryFixedNodeIsMissedUntilItLinks(@TempDir Path folder) {
    Roster before = new RosterFile(folder, Runnable::run).roster();
    hear(before, "a-1");
    hear(before, "b-1");
    hear(before, "dismissed-1");
    before.joined("slurm-1", "slurm:1", true);
    before.departed(List.of("b-1"), "it was shut down", false);
    before.departed(List.of("dismissed-1"), "it was shut down", false);
    before.dismiss(before.named("dismissed").orElseThrow());

    assertThat(lost(new RosterFile(folder, Runnable::run).roster()))
        .containsExactly("a:1 it has not linked since this node started", "b:1 it was shut down");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "null",
        "{}",
        "{\"nodes\":[null]}",
        "{\"nodes\":[{\"route\":[],\"address\":\"a\"}]}"
      })
  void aDamagedFileDoesNotStopTheStart(String text, @TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("nodes.json"), text);
    assertThat(new RosterFile(folder, Runnable::run).roster().members()).isEmpty();
  }

  @Test
  void aNodeIsChosenByAddressNameIdOrAHostThatHasOnlyOne() {
    Map<String, String> nodes =
        Map.of("k3", "Solve1:7878", "m4", "solve2:7878", "p5", "solve2:7879");
    assertThat(List.of("solve1:7878", " K3 ", "k3-12", "SOLVE1"))
        .allSatisfy(typed -> assertThat(NodeChoice.of(typed, nodes)).isEqualTo("k3"));
    assertThatThrownBy(() -> NodeChoice.of("solve2", nodes)).hasMessageContaining("2 nodes are at");
    assertThatThrownBy(() -> NodeChoice.of("", nodes)).hasMessageContaining("neither this node");
  }
}
