package coptcluster.server.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs({OS.LINUX, OS.MAC})
class WorkerArchiveTest {
  @Test
  void anArchiveIsUsedOnlyOnceItExistsAndNeverThroughALink(@TempDir Path folder)
      throws IOException {
    Path archive = Files.createDirectories(folder.resolve("cache/entry")).resolve("worker.jsa");
    assertThat(WorkerArchive.isTrusted(archive, folder)).isFalse();

    Files.createFile(archive);
    assertThat(WorkerArchive.isTrusted(archive, folder)).isTrue();

    Path link = Files.createSymbolicLink(folder.resolve("link"), folder.resolve("cache"));
    assertThat(WorkerArchive.isTrusted(link.resolve("entry/worker.jsa"), folder)).isFalse();
  }
}
