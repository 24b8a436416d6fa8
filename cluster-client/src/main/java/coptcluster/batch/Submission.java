package coptcluster.batch;

import coptcluster.model.Action;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Refusal;
import coptcluster.model.format.kind.FileFormat;
import coptcluster.model.format.kind.FileUse;
import coptcluster.model.format.text.FileNames;
import coptcluster.model.packed.FilePayload;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.Task;
import coptcluster.protocol.Wire;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * One job to be submitted. Neighbours in a list whose tasks have the same model object send it
 * once.
 *
 * @param key makes a second submission harmless
 * @param sweep empty for none
 * @param files empty unless the task's model is several files, one after another
 */
public record Submission(
    String key, String name, String sweep, Task task, List<Wire.ModelFile> files) {
  /** Every setting that a tuning run confirms needs two trials of each file. */
  private static final int MAX_FILES = 100;

  public Submission(String key, String name, String sweep, Task task) {
    this(key, name, sweep, task, List.of());
  }

  /** One job that tunes the files of these tasks together. */
  public static Submission tuning(String key, List<Task> tasks, Parameters parameters) {
    Task first = tasks.get(0);
    if (tasks.size() == 1) {
      return new Submission(
          key, first.fileName(), "", first.withAction(Action.TUNE).withParameters(parameters));
    }
    Payload all = new JoinedPayload(tasks.stream().map(Task::model).toList());
    return new Submission(
        key,
        first.fileName() + " and " + (tasks.size() - 1) + " more",
        "",
        Task.of(Action.TUNE, all, parameters).withFile(first.fileFormat(), first.fileName()),
        tasks.stream().map(Submission::describe).toList());
  }

  /** Refuses a tuning run of too many files. */
  public static void requireFewEnough(int files) {
    if (files > MAX_FILES) {
      throw new Refusal(
          ErrorCode.LIMIT_EXCEEDED,
          "a tuning run takes at most %d files, not %d; choose a few typical ones"
              .formatted(MAX_FILES, files));
    }
  }

  private static Wire.ModelFile describe(Task task) {
    return Wire.ModelFile.newBuilder()
        .setName(task.fileName())
        .setFormat(task.fileFormat())
        .setSize(task.model().size())
        .build();
  }

  /** A task for a model file, which travels as it is. */
  public static Task fileTask(Path file) {
    FileFormat format = FileUse.SOLVE.formatOf(file);
    try (InputStream content = Files.newInputStream(file)) {
      if (content.read() < 0) {
        throw new Refusal(ErrorCode.FILE, file + ": the file is empty");
      }
      return Task.of(Action.SOLVE, FilePayload.of(file), Parameters.NONE)
          .withFile(format.toWire(), file.toString());
    } catch (IOException e) {
      throw FileNames.failure(file.toString(), "read", e);
    }
  }
}
