package coptcluster.server.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobLogTest {
  @Test
  void aLogIsCutOffAtItsLimitAndSaysSo(@TempDir Path folder) throws IOException {
    long start = (64L << 20) - "fits\n".length() - 1;
    try (RandomAccessFile file = new RandomAccessFile(folder.resolve("job.log").toFile(), "rw")) {
      file.setLength(start);
    }
    JobLog log = new JobLog(folder, "job");

    List.of("fits", "last", "lost").forEach(line -> log.add(List.of(line)));

    assertThat(log.read(start).toStringUtf8())
        .isEqualTo("fits\nlast\n(the log is cut off here, at 64 MB)\n");
  }
}
