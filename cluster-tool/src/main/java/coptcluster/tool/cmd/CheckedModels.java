package coptcluster.tool.cmd;

import coptcluster.batch.Submission;
import coptcluster.model.format.ModelFiles;
import coptcluster.model.format.kind.Compression;
import coptcluster.model.format.kind.FileFormat;
import coptcluster.model.format.kind.FileUse;
import coptcluster.model.format.text.FileNames;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.Task;
import coptcluster.tool.terminal.PipedModel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/** Turns the files of a submission into tasks, and refuses those that are no sound models. */
final class CheckedModels {
  private final Consumer<String> warnings;

  /** Small files are kept for sending, since opening each again would cost more than parsing it. */
  private long roomBytes;

  CheckedModels(Consumer<String> warnings, long roomBytes) {
    this.warnings = warnings;
    this.roomBytes = roomBytes;
  }

  Task task(Path file) {
    Optional<PipedModel> piped = PipedModel.open(file);
    if (piped.isPresent()) {
      return piped.get().task(warnings);
    }
    FileFormat format = FileUse.SOLVE.formatOf(file);
    long size = file.toFile().length();
    if (format.kind().isTextModel()
        && format.compression() == Compression.NONE
        && size > 0
        && size <= Math.min(Spool.MAX_IN_MEMORY_BYTES, roomBytes)) {
      roomBytes -= size;
      try (InputStream bytes = Files.newInputStream(file)) {
        return new PipedModel(file.toString(), format, bytes).task(warnings);
      } catch (IOException e) {
        throw FileNames.failure(file.toString(), "read", e);
      }
    }
    Task task = Submission.fileTask(file);
    if (task.hasTextModel()) {
      ModelFiles.read(file).warnings().forEach(warnings);
    }
    return task;
  }
}
