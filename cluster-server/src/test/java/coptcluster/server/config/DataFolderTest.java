package coptcluster.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
  @TempDir Path folder;

  private static String name(Path data) throws IOException {
    try (DataFolder opened = DataFolder.open(data)) {
      return opened.nodeId().substring(0, 8);
    }
  }

  @Test
  void aCopyTakesANewNameOnceAndAMovedFolderKeepsItsOwn() throws IOException {
    String original = name(folder.resolve("data"));
    PathUtils.copyDirectory(folder.resolve("data"), Files.createDirectory(folder.resolve("copy")));

    String copied = name(folder.resolve("copy"));
    assertThat(copied).isNotEqualTo(original).isEqualTo(name(folder.resolve("copy")));
    assertThat(name(Files.move(folder.resolve("data"), folder.resolve("moved"))))
        .isEqualTo(original);
  }

  @Test
  void aFolderWithNoMarkKeepsItsName() throws IOException {
    Files.writeString(folder.resolve("node.id"), "r0e048h1 2\n");

    assertThat(name(folder)).isEqualTo("r0e048h1");
  }
}
