package coptcluster.server.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.model.packed.FilePayload;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.packed.Payload;
import coptcluster.server.batch.JobsWire.FilePart;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class DownloadsTest {
  private final List<Runnable> writers = new ArrayList<>();
  private final Downloads downloads = new Downloads(writers::add);

  @Test
  void aTicketWaitsForItsFileAndOpensNoOtherJob() {
    String ticket =
        downloads.open(
            "job",
            () -> new JobFiles.NamedFile("a.lp", new MemoryPayload(UTF_8.encode("text").slice())));
    FilePart rest = FilePart.newBuilder().setTicket(ticket).setOffset(1).build();
    assertThat(downloads.read("job", rest).getFileName()).isEmpty();

    writers.forEach(Runnable::run);

    assertThat(downloads.read("job", rest).getData().toStringUtf8()).isEqualTo("ext");
    assertThatThrownBy(() -> downloads.read("other", rest))
        .hasMessageContaining("given the download up");
  }

  @Test
  void aFileThatIsGivenUpWhileItIsWrittenIsStillDropped() {
    AtomicBoolean dropped = new AtomicBoolean();
    Payload file = new FilePayload(Path.of("unread"), 1, () -> dropped.set(true));
    downloads.close(downloads.open("job", () -> new JobFiles.NamedFile("a.lp", file)));

    writers.forEach(Runnable::run);

    assertThat(dropped).isTrue();
  }
}
