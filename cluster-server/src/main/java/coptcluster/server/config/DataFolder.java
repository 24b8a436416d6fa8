package coptcluster.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.settings.Failures;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A daemon's own folder, locked while it runs. It also gives the node its name. */
public final class DataFolder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DataFolder.class);
  private static final Pattern IDENTITY = Pattern.compile("([a-z0-9]{8}) (\\d{1,18})");

  private final Path path;
  private final FileChannel lock;
  private final String nodeId;

  private DataFolder(Path path, FileChannel lock, String nodeId) {
    this.path = path;
    this.lock = lock;
    this.nodeId = nodeId;
  }

  public static DataFolder open(Path path) {
    try {
      Folders.createLasting(path);
      FileChannel lock = FileChannel.open(path.resolve("daemon.lock"), CREATE, WRITE);
      try {
        if (lock.tryLock() == null) {
          throw new OverlappingFileLockException();
        }
        DataFolder folder = new DataFolder(path, lock, countStart(path));
        folder.emptySpool();
        return folder;
      } catch (IOException | RuntimeException e) {
        lock.close();
        throw e;
      }
    } catch (OverlappingFileLockException e) {
      throw new Refusal(
          ErrorCode.CONFIGURATION,
          "another copt_cluster is using "
              + path
              + "; stop it, or give this one its own [Main] DataFolder",
          e);
    } catch (IOException e) {
      throw new Refusal(
          ErrorCode.CONFIGURATION,
          "cannot use [Main] DataFolder " + path + ": " + Failures.describe(e),
          e);
    }
  }

  /** A random name for a node, of eight letters and digits. */
  public static String newName() {
    return Long.toString(new SecureRandom().nextLong(78_364_164_096L, 2_821_109_907_456L), 36);
  }

  /** Gives the node that will first start in a folder one of {@link #newName}'s names. */
  public static void giveName(Path folder, String name) throws IOException {
    Files.writeString(folder.resolve("node.id"), name + " 0\n");
  }

  /** {@code node.id} holds the node's random name and how often it has started. */
  private static String countStart(Path folder) throws IOException {
    Path file = folder.resolve("node.id");
    Path mark = folder.resolve("node.mark");
    boolean copied = isCopy(mark);
    if (copied) {
      LOG.info(
          "{} is a copy, so this node takes a new name; its stored jobs keep their ids", folder);
    }
    String name = newName();
    long starts = 0;
    if (Files.exists(file) && !copied) {
      Matcher identity = IDENTITY.matcher(Files.readString(file).strip());
      if (!identity.matches()) {
        throw new Refusal(
            ErrorCode.CONFIGURATION,
            file + " is damaged; restore it, or delete it to give this node a new name");
      }
      name = identity.group(1);
      starts = Long.parseLong(identity.group(2));
    }
    AtomicFiles.replace(file, (name + " " + (starts + 1) + "\n").getBytes(UTF_8));
    Files.writeString(mark, identity(mark));
    return name + "-" + (starts + 1);
  }

  /**
   * Two nodes of one name would be taken for each other. The mark is a file that holds its own
   * identity on the disk, which a copy does not keep and a move within one disk does.
   */
  private static boolean isCopy(Path mark) throws IOException {
    if (!Files.exists(mark)) {
      Files.createFile(mark);
    }
    String written = new String(Files.readAllBytes(mark), UTF_8).strip();
    return !written.isEmpty() && !written.equals(identity(mark));
  }

  private static String identity(Path file) throws IOException {
    return String.valueOf(
        Files.getAttribute(file, Permissions.isPosix(file) ? "unix:ino" : "creationTime"));
  }

  /** The node's lasting name and the number of this start. Session and job ids begin with it. */
  public String nodeId() {
    return nodeId;
  }

  public Path path() {
    return path;
  }

  /** Holds clients' models, so only the daemon's user may look in. */
  /** The error for anything that could not be written to it. */
  public static Refusal writeFailure(IOException cause) {
    return new Refusal(
        ErrorCode.STORAGE,
        "the server cannot write to its DataFolder: " + Failures.describe(cause),
        cause);
  }

  public Path spoolFolder() {
    return path.resolve("spool");
  }

  private void emptySpool() throws IOException {
    PathUtils.cleanDirectory(Folders.createPrivate(spoolFolder()));
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      emptySpool();
    }
  }
}
