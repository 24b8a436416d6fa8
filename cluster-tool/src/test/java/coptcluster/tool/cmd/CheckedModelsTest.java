package coptcluster.tool.cmd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.model.run.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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

    List<Task> tasks = CheckedModels.tasks(List.of(file, file), warning -> {}, MODEL.length());

    Task kept = tasks.get(0);
    Task onDisk = tasks.get(1);
    assertThat(kept.model().file()).isEmpty();
    assertThat(onDisk.model().file()).contains(file);
    assertThat(kept.model().copy(0, MODEL.length()))
        .isEqualTo(onDisk.model().copy(0, MODEL.length()));
    assertThat(kept).usingRecursiveComparison().ignoringFields("model").isEqualTo(onDisk);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2_000, 1_000_000})
  void manyFilesKeepTheirOrderAndTheFirstBadOneIsNamed(int roomBytes) throws IOException {
    List<Path> files = new ArrayList<>();
    for (int index = 0; index < 100; index++) {
      String doubtful = MODEL.replace("End", "Bounds\n x <= -1\nEnd");
      files.add(Files.writeString(folder.resolve(index + ".lp"), doubtful));
    }
    List<String> names = files.stream().map(Path::toString).toList();
    List<String> warnings = new ArrayList<>();

    assertThat(CheckedModels.tasks(files, warnings::add, roomBytes))
        .map(Task::fileName)
        .isEqualTo(names);
    assertThat(warnings).zipSatisfy(names, (text, name) -> assertThat(text).startsWith(name));

    Files.writeString(files.get(90), "Dear all,\n");
    assertThatThrownBy(() -> CheckedModels.tasks(files, warning -> {}, roomBytes))
        .hasMessageStartingWith(files.get(90) + ":1");
    Files.writeString(files.get(40), "");
    assertThatThrownBy(() -> CheckedModels.tasks(files, warning -> {}, roomBytes))
        .hasMessage(files.get(40) + ": the file is empty");
  }
}
