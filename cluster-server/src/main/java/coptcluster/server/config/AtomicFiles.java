package coptcluster.server.config;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Writes small files so that a crash leaves either the old content or the new. */
public final class AtomicFiles {
  private AtomicFiles() {}

  /**
   * An existing file keeps its permissions and a link its target. A new one is its owner's alone.
   */
  public static void replace(Path file, byte[] content) throws IOException {
    boolean exists = Files.exists(file);
    Path target = exists ? file.toRealPath() : file.toAbsolutePath();
    Path folder = requireNonNull(target.getParent());
    Path next = Files.createTempFile(folder, target.getFileName() + ".", ".new");
    try {
      Permissions.makeFilePrivate(next);
      Files.write(next, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      if (exists) {
        Permissions.copy(target, next);
      }
      Files.move(next, target, StandardCopyOption.ATOMIC_MOVE, StandardCopyOption.REPLACE_EXISTING);
      Folders.sync(folder);
    } finally {
      Files.deleteIfExists(next);
    }
  }
}
