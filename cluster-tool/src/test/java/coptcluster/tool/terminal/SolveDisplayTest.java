package coptcluster.tool.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.Progress;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class SolveDisplayTest {
  private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
  private final PrintStream out = new PrintStream(screen, true, StandardCharsets.UTF_8);

  @Test
  void theProgressLineShowsOnlyWhatIsKnown() {
    assertThat(SolveDisplay.line(3, new Progress(3, Double.NaN, Double.NEGATIVE_INFINITY)))
        .isEqualTo("solving 0:00:03  (Ctrl-C stops)");
    assertThat(SolveDisplay.line(3725, new Progress(3700, 1200, 1050.5)))
        .isEqualTo("solving 1:02:05  best 1200  bound 1050.5  gap 12.5%  (Ctrl-C stops)");
  }

  @Test
  void withoutATerminalNoControlCharacterIsPrinted() {
    try (SolveDisplay display = new SolveDisplay(out, null)) {
      display.started("7");
      display.log(List.of("column \033[2J"));
    }
    assertThat(screen.toString(StandardCharsets.UTF_8).lines())
        .containsExactly("[ Info] job 7 started", "column \\u001b[2J");
  }

  @Test
  void theProgressLineIsErasedBeforeEachLogLineAndAtTheEnd() {
    try (SolveDisplay display = new SolveDisplay(out, out)) {
      display.started("7");
      display.log(List.of("node 1"));
    }
    assertThat(screen.toString(StandardCharsets.UTF_8))
        .contains("\r\033[Knode 1", "solving 0:00:0")
        .endsWith("\r\033[K");
  }
}
