package coptcluster.tool.cmd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.model.run.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckedModelsTest {
  private static final String MODEL = "Minimize\n obj: x\nSubject To\n c: x >= 1\nEnd\n";

  @TempDir Path folder;

  @Test
  void smallFilesAreKeptWhileThereIsRoomAndAreTheSameTaskEitherWay() throws IOException {
    Path file = Files.writeString(folder.resolve("a.LP"), MODEL);
    CheckedModels models = new CheckedModels(warning -> {}, MODEL.length());

    Task kept = models.task(file);
    Task onDisk = models.task(file);

    assertThat(kept.model().file()).isEmpty();
    assertThat(onDisk.model().file()).contains(file);
    assertThat(kept.model().copy(0, MODEL.length()))
        .isEqualTo(onDisk.model().copy(0, MODEL.length()));
    assertThat(kept).usingRecursiveComparison().ignoringFields("model").isEqualTo(onDisk);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1_000})
  void aBadFileIsRefusedByItsName(int roomBytes) throws IOException {
    CheckedModels models = new CheckedModels(warning -> {}, roomBytes);
    Path prose = Files.writeString(folder.resolve("prose.lp"), "Dear all,\n");
    Path empty = Files.createFile(folder.resolve("empty.mps"));

    assertThatThrownBy(() -> models.task(prose)).hasMessageStartingWith(prose + ":1");
    assertThatThrownBy(() -> models.task(empty)).hasMessage(empty + ": the file is empty");
  }
}
