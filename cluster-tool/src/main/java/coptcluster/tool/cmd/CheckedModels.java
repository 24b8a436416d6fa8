package coptcluster.tool.cmd;

import coptcluster.batch.Submission;
import coptcluster.model.Refusal;
import coptcluster.model.format.ModelFiles;
import coptcluster.model.format.kind.Compression;
import coptcluster.model.format.kind.FileFormat;
import coptcluster.model.packed.Spool;
import coptcluster.model.run.Task;
import coptcluster.tool.terminal.PipedModel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.StreamSupport;

/** Turns the files of a submission into tasks, and refuses the first that is no sound model. */
final class CheckedModels {
  /** Fewer files are read sooner than other threads start. */
  private static final int MIN_SHARED_FILES = 32;

  private record Read(Task task, List<String> warnings) {}

  private CheckedModels() {}

  /**
   * The tasks, and the readers' warnings, in the order of the files.
   *
   * @param roomBytes for small files, which are kept since opening each again for its digest and
   *     for sending would cost more than parsing it
   */
  static List<Task> tasks(List<Path> files, Consumer<String> warnings, long roomBytes) {
    AtomicLong room = new AtomicLong(roomBytes);
    List<Optional<Read>> small =
        StreamSupport.stream(files.spliterator(), files.size() >= MIN_SHARED_FILES)
            .map(file -> readIfSmall(file, room))
            .toList();
    List<Task> tasks = new ArrayList<>();
    for (int index = 0; index < files.size(); index++) {
      Path file = files.get(index);
      Optional<Read> read = small.get(index);
      read.ifPresent(found -> found.warnings.forEach(warnings));
      tasks.add(read.map(Read::task).orElseGet(() -> task(file, warnings)));
    }
    return tasks;
  }

  /** Empty for a bad file too, which is refused when its turn comes. */
  private static Optional<Read> readIfSmall(Path file, AtomicLong room) {
    FileFormat format = FileFormat.of(file);
    long size = file.toFile().length();
    if (!format.namesModel()
        || !format.kind().isTextModel()
        || format.compression() != Compression.NONE
        || size == 0
        || size > Spool.MAX_IN_MEMORY_BYTES
        || !Files.isRegularFile(file)
        || room.addAndGet(-size) < 0) {
      return Optional.empty();
    }
    List<String> warnings = new ArrayList<>();
    try (InputStream bytes = Files.newInputStream(file)) {
      Task task = new PipedModel(file.toString(), format, bytes).task(warnings::add);
      return Optional.of(new Read(task, warnings));
    } catch (IOException | Refusal e) {
      return Optional.empty();
    }
  }

  private static Task task(Path file, Consumer<String> warnings) {
    Optional<PipedModel> piped = PipedModel.open(file);
    if (piped.isPresent()) {
      return piped.get().task(warnings);
    }
    Task task = Submission.fileTask(file);
    if (task.hasTextModel()) {
      ModelFiles.read(file).warnings().forEach(warnings);
    }
    return task;
  }
}
