package coptcluster.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.Action;
import coptcluster.model.Parameters;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.Task;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobFileTest {
  private static final String TEXT = "TimeLimit 5";

  @TempDir Path folder;

  /** Names a file, but reads from memory. */
  private record Spooled(Optional<Path> file) implements Payload {
    @Override
    public long size() {
      return TEXT.length();
    }

    @Override
    public void read(long offset, ByteBuffer target) throws IOException {
      new MemoryPayload(UTF_8.encode(TEXT)).read(offset, target);
    }
  }

  @Test
  void aSpooledFileIsReadWithNoSymbolicLinkAndOutlivesTheReading() throws IOException {
    Path spooled = Files.writeString(folder.resolve("1"), TEXT);

    assertReadable(spooled);
    assertThat(spooled).hasContent(TEXT);
  }

  @Test
  void aFileThatCannotBeLinkedIsCopied() throws IOException {
    assertReadable(folder.resolve("out of reach"));
  }

  private static void assertReadable(Path spooled) throws IOException {
    Payload content = new Spooled(Optional.of(spooled));
    try (JobFile file =
        new JobFile(Task.of(Action.READ, content, Parameters.NONE).withFile("par", "my.par"))) {
      Path path = file.read(content, given -> given);
      assertThat(path).hasExtension("par").hasContent(TEXT);
      assertThat(Files.isSymbolicLink(path)).isFalse();
    }
  }
}
