package coptcluster.server.batch;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.packed.FilePayload;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.packed.Payload;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class FreshModelsTest {
  @Test
  void keepsWhatIsInMemoryWhileThereIsRoomAndGivesItOutOnce() {
    FreshModels fresh = new FreshModels(10);
    Payload model = new MemoryPayload(ByteBuffer.allocate(6).limit(1));
    fresh.offer("file", new FilePayload(Path.of("spool"), 1, () -> {}));
    fresh.offer("first", model);
    fresh.offer("too many", model);

    assertThat(fresh.take("file")).isEmpty();
    assertThat(fresh.take("too many")).isEmpty();
    assertThat(fresh.take("first")).containsSame(model);
    assertThat(fresh.take("first")).isEmpty();

    fresh.offer("cancelled", model);
    fresh.drop("cancelled");
    fresh.offer("later", model);
    assertThat(fresh.take("later")).isPresent();
  }
}
