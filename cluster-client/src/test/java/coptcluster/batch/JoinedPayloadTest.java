package coptcluster.batch;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.packed.FilePayload;
import coptcluster.model.packed.Payload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class JoinedPayloadTest {
  @Test
  void everyRangeReadsAsTheFilesOneAfterAnother(@TempDir Path folder) throws IOException {
    List<Payload> parts = new ArrayList<>();
    for (String text : List.of("abc", "d", "efgh")) {
      parts.add(FilePayload.of(Files.writeString(folder.resolve(text), text)));
    }
    Payload joined = new JoinedPayload(parts);
    assertThat(joined.size()).isEqualTo(8);
    for (int start = 0; start <= 8; start++) {
      for (int end = start; end <= 8; end++) {
        assertThat(US_ASCII.decode(joined.copy(start, end - start)).toString())
            .isEqualTo("abcdefgh".substring(start, end));
      }
    }
  }
}
