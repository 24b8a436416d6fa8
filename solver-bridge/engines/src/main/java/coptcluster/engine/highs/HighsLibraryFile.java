package coptcluster.engine.highs;

import com.sun.jna.Platform;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** The HiGHS library that this jar carries, and that must be a file before it can be loaded. */
public final class HighsLibraryFile {
  static final String VERSION = "1.12.0";

  private HighsLibraryFile() {}

  /** The library for this machine, written to {@code folder} unless it is there already. */
  public static synchronized Path unpack(Path folder) {
    String platform = Platform.RESOURCE_PREFIX;
    String name =
        Platform.isWindows()
            ? "highs.dll"
            : Platform.isMac() ? "libhighs.1.dylib" : "libhighs.so.1";
    Path file = folder.resolve("highs-" + VERSION + "-" + platform).resolve(name);
    if (Files.isRegularFile(file)) {
      return file;
    }
    try (InputStream packed =
        HighsLibraryFile.class.getResourceAsStream("ortools-" + platform + "/" + name)) {
      if (packed == null) {
        throw new Refusal(
            ErrorCode.ENGINE_UNAVAILABLE, "this build carries no HiGHS library for " + platform);
      }
      Path part = Files.createTempFile(Files.createDirectories(file.getParent()), name, ".part");
      try {
        try (FileOutputStream stream = new FileOutputStream(part.toFile())) {
          packed.transferTo(stream);
          // Whatever has the final name is trusted from then on, even after a power cut.
          stream.getFD().sync();
        }
        return Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(part);
      }
    } catch (IOException e) {
      throw new Refusal(ErrorCode.STORAGE, "cannot unpack HiGHS to " + folder + ": " + e, e);
    }
  }
}
