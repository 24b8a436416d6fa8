package coptcluster.server.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.EngineVersion;
import coptcluster.protocol.Wire;
import coptcluster.server.scheduling.Lease;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SessionLimitsTest {
  private static final int MAX_MODEL_BYTES = 1_000;

  @TempDir Path folder;

  private static void upload(Blobs blobs, long id, int size) {
    blobs.receive(
        Wire.Upload.newBuilder()
            .setBlobId(id)
            .setSize(size)
            .addPieces(Wire.Piece.newBuilder().setData(ByteString.copyFrom(new byte[size])))
            .build());
  }

  @ParameterizedTest
  @CsvSource({"4, 1000", "200000, 0"})
  void aSessionKeepsFourOfTheLargestModelsOrAHundredThousandWithSolutions(int count, int size) {
    try (Blobs blobs = new Blobs(new Spool(folder, Runnable::run), MAX_MODEL_BYTES)) {
      for (int id = 1; id <= count; id++) {
        upload(blobs, id, size);
      }
      assertThat(blobs.get(count).size()).isEqualTo(size);

      upload(blobs, count + 1, 1);
      assertThatThrownBy(() -> blobs.get(count + 1)).hasMessageContaining("which is its limit");

      blobs.drop(1);
      upload(blobs, count + 2, 1);
      assertThat(blobs.get(count + 2).size()).isEqualTo(1);
    }
  }

  @Test
  void aLineOfTheLogIsCutAtItsLimit() {
    Lease lease = new Lease(null, new EngineVersion("highs", "1"), false);
    Job job = new Job("job", 1, lease, null, Duration.ZERO, null);
    String longest = "x".repeat(8_192);

    job.log(List.of(longest, longest + "y"));

    assertThat(job.events().after(0).event().getLog().getLinesList())
        .containsExactly(longest, longest);
  }
}
