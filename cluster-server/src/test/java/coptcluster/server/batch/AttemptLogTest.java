package coptcluster.server.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each line is in the short log or in the file, never in both, and the short log comes first. */
class AttemptLogTest {
  @TempDir Path folder;

  private JobLog file() {
    return new JobLog(folder, "job");
  }

  @Test
  void aShortFirstAttemptMakesNoFile() {
    AttemptLog log = new AttemptLog(file(), true);
    log.add(List.of("één", "two"));

    assertThat(log.takeShortLog().toStringUtf8()).isEqualTo("één\ntwo\n");
    log.release();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void onceReleasedAllLinesAreInTheFile() {
    AttemptLog log = new AttemptLog(file(), true);
    log.add(List.of("one"));
    log.release();
    log.add(List.of("two"));

    assertThat(log.takeShortLog().size()).isZero();
    assertThat(file().read(0).toStringUtf8()).isEqualTo("one\ntwo\n");
  }

  @Test
  void aLongLogIsNotHeldBack() {
    AttemptLog log = new AttemptLog(file(), true);
    log.add(List.of("x".repeat(AttemptLog.MAX_HELD_CHARS)));

    assertThat(file().read(0).size()).isEqualTo(AttemptLog.MAX_HELD_CHARS + 1);
    assertThat(log.takeShortLog().size()).isZero();
  }

  @Test
  void nothingIsHeldBackThatHasLinesBeforeIt() {
    new AttemptLog(file(), false).add(List.of("of a second attempt"));
    // A crash can leave the file of an attempt that was never counted.
    new AttemptLog(file(), true).add(List.of("after a crash"));

    assertThat(file().read(0).toStringUtf8()).isEqualTo("of a second attempt\nafter a crash\n");
  }
}
