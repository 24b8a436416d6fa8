package coptcluster.solving;

import coptcluster.model.run.Task;
import java.nio.file.Path;
import java.util.Objects;

/** Names a task's model for the server's lists, since the arrays of a solve carry no names. */
public final class TaskNames {
  private static final int MAX_CHARS = 255;

  private TaskNames() {}

  /**
   * The task under its model's own name, or else its file's. Either may be empty. A file that
   * travels as it is keeps the file's name, which the engine's messages use.
   */
  public static Task named(Task task, String modelName, String fileName) {
    String name = modelName.isBlank() || !task.fileFormat().isEmpty() ? fileName : modelName;
    return task.withFile(task.fileFormat(), name.substring(0, Math.min(name.length(), MAX_CHARS)));
  }

  /** Without its folders. */
  public static String of(Path file) {
    return Objects.toString(file.getFileName(), "");
  }
}
