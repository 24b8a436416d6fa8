package coptcluster.server.config;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the daemon does to the folders that it keeps. */
public final class Folders {
  private static final Logger LOG = LoggerFactory.getLogger(Folders.class);

  private Folders() {}

  /** Makes sure of a folder that only the daemon's user may look into. */
  public static Path createPrivate(Path folder) throws IOException {
    makePrivate(Files.createDirectories(folder));
    return folder;
  }

  /** Leaves a file or a folder that exists to the daemon's user. */
  public static void makePrivate(Path path) throws IOException {
    if (Files.isDirectory(path)) {
      Permissions.makeFolderPrivate(path);
    } else {
      Permissions.makeFilePrivate(path);
    }
  }

  /** Makes sure of a folder and its parents, so that each new one outlasts a power cut. */
  public static Path createLasting(Path folder) throws IOException {
    Path parent = folder.toAbsolutePath().getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      createLasting(parent);
      Files.createDirectories(folder);
      sync(parent);
    }
    return folder;
  }

  /** Makes a new name in the folder outlast a power cut, which syncing its file does not. */
  public static void sync(Path folder) throws IOException {
    if (Permissions.isPosix(folder)) {
      try (FileChannel entries = FileChannel.open(folder)) {
        entries.force(true);
      }
    }
  }

  /**
   * Deletes a folder of temporary files, if it exists. A failure costs only space, and is logged.
   */
  public static void discard(Path folder) {
    try {
      PathUtils.delete(folder);
    } catch (IOException e) {
      LOG.warn("cannot delete {}: {}", folder, e.toString());
    }
  }
}
