package coptcluster.server.session;

import coptcluster.model.run.Task;

/** What lists call a job's model. */
public final class ModelName {
  static final int MAX_CHARS = 255;

  private ModelName() {}

  /** A file's name loses its folders, which say more of the client's machine than of the model. */
  static String of(Task task) {
    String name = task.fileName();
    int folders =
        task.fileFormat().isEmpty() ? -1 : Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\'));
    return shown(name.substring(folders + 1));
  }

  /** One line of bounded length, which a terminal can print safely. */
  public static String shown(String name) {
    StringBuilder shown = new StringBuilder();
    name.codePoints()
        .limit(MAX_CHARS)
        .forEach(letter -> shown.appendCodePoint(Character.isISOControl(letter) ? ' ' : letter));
    return shown.toString().strip();
  }
}
