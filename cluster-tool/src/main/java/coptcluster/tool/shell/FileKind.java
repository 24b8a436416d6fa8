package coptcluster.tool.shell;

import coptcluster.model.format.text.FileNames;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The files that the shell knows. A kind's name follows "read" or "write", as in readmps. */
public enum FileKind {
  MPS("mps"),
  LP("lp"),
  BIN("bin"),
  CBF("cbf"),
  SDPA("dat-s"),
  SOL("sol"),
  MST("mst"),
  BASIS("bas"),
  PARAM("par"),
  IIS("iis");

  private final String extension;

  FileKind(String extension) {
    this.extension = extension;
  }

  public String extension() {
    return extension;
  }

  public boolean isModel() {
    return this == MPS || this == LP || isEngineFile();
  }

  /** Whether only COPT itself reads it. */
  public boolean isEngineFile() {
    return this == BIN || this == CBF || this == SDPA;
  }

  static Optional<FileKind> of(Path file) {
    String ending = FileNames.extension(file);
    return Arrays.stream(values())
        .filter(kind -> kind.extension.equals(ending.equals("qps") ? "mps" : ending))
        .findFirst();
  }

  /** The kinds that a command takes. */
  static List<FileKind> takenBy(Verb verb) {
    return Arrays.stream(values())
        .filter(
            kind -> verb == Verb.READ ? kind != IIS : verb == Verb.WRITE && !kind.isEngineFile())
        .toList();
  }
}
