package coptcluster.tool.terminal;

import coptcluster.model.ErrorCode;
import coptcluster.model.Hints;
import coptcluster.model.Refusal;
import coptcluster.model.format.ModelFile;
import coptcluster.model.format.kind.FileFormat;
import coptcluster.model.format.kind.FileUse;
import coptcluster.model.format.text.FileNames;
import coptcluster.model.packed.FilePayload;
import coptcluster.model.run.Task;
import coptcluster.solving.ModelSource;
import coptcluster.solving.TaskNames;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A model file as it was read, with the reader's warnings. */
public record ModelInput(ModelSource source, List<String> warnings, String fileName) {
  public static ModelInput read(Path file) {
    FileFormat format = FileUse.SOLVE.formatOf(file);
    return format.kind().isEngineModel()
        ? forEngine(file, format)
        : of(file, PipedModel.read(file));
  }

  public static ModelInput of(Path file, ModelFile read) {
    return new ModelInput(
        new ModelSource.Parsed(read.problem(), Hints.NONE, read.names()),
        read.warnings(),
        TaskNames.of(file));
  }

  /** A task for this model, under the name by which the server should list it. */
  public Task named(Task task) {
    String own = source instanceof ModelSource.Parsed parsed ? parsed.names().problem() : "";
    return TaskNames.named(task, own, fileName);
  }

  public static ModelInput forEngine(Path file, FileFormat format) {
    try (InputStream content = Files.newInputStream(file)) {
      if (content.read() < 0) {
        throw new Refusal(ErrorCode.FILE, file + ": the file is empty");
      }
      return new ModelInput(
          new ModelSource.PassedThrough(FilePayload.of(file), format.toWire()),
          List.of(),
          TaskNames.of(file));
    } catch (IOException e) {
      throw FileNames.failure(file.toString(), "read", e);
    }
  }
}
