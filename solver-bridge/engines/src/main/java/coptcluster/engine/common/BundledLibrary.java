package coptcluster.engine.common;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.EngineVersion;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A solver's library that this jar carries, and that must be a file before it can be loaded. */
public final class BundledLibrary {
  public static final BundledLibrary HIGHS =
      new BundledLibrary(
          "HiGHS", "1.12.0", List.of(byPlatform("libhighs.so.1", "libhighs.1.dylib", "highs.dll")));

  public static final BundledLibrary SCIP =
      new BundledLibrary(
          "SCIP",
          "10.0.0",
          List.of(
              byPlatform("libz.so.1", "libz.1.dylib", "zlib1.dll"),
              byPlatform("libscip.so.10.0", "libscip.10.0.dylib", "libscip.dll")));

  private final String title;
  private final EngineVersion version;

  /** Those that the library needs beside it, and last the library itself. */
  private final List<String> files;

  private BundledLibrary(String title, String version, List<String> files) {
    this.title = title;
    this.version = new EngineVersion(title.toLowerCase(Locale.ROOT), version);
    this.files = files;
  }

  private static String byPlatform(String linux, String mac, String windows) {
    return Platform.isWindows() ? windows : Platform.isMac() ? mac : linux;
  }

  public EngineVersion version() {
    return version;
  }

  /** The library for this machine, written to {@code folder} unless it is there already. */
  public synchronized Path unpack(Path folder) {
    Path home =
        folder.resolve(version.name() + "-" + version.version() + "-" + Platform.RESOURCE_PREFIX);
    try {
      for (String name : files) {
        if (!Files.isRegularFile(home.resolve(name))) {
          write(name, home);
        }
      }
    } catch (IOException e) {
      throw new Refusal(
          ErrorCode.STORAGE, "cannot unpack " + title + " to " + folder + ": " + e, e);
    }
    return home.resolve(files.get(files.size() - 1));
  }

  /**
   * Binds the native methods of {@code api} to this library, or to another build, in {@code file}.
   */
  public void bind(Class<?> api, Path file) {
    // RTLD_NOW | RTLD_LOCAL, so that no other library's calls land in this one. On Windows, JNA's
    // default looks for what the library needs in the library's own folder.
    Map<String, Integer> options =
        Platform.isWindows()
            ? Map.of()
            : Map.of(Library.OPTION_OPEN_FLAGS, Platform.isMac() ? 6 : 2);
    try {
      Native.register(api, NativeLibrary.getInstance(file.toAbsolutePath().toString(), options));
    } catch (LinkageError e) {
      throw new Refusal(
          ErrorCode.ENGINE_UNAVAILABLE, "cannot load " + title + ": " + e.getMessage(), e);
    }
  }

  private void write(String name, Path home) throws IOException {
    String platform = Platform.RESOURCE_PREFIX;
    try (InputStream packed =
        BundledLibrary.class.getResourceAsStream("ortools-" + platform + "/" + name)) {
      if (packed == null) {
        throw new Refusal(
            ErrorCode.ENGINE_UNAVAILABLE,
            "this build carries no " + title + " library for " + platform);
      }
      Path part = Files.createTempFile(Files.createDirectories(home), name, ".part");
      try {
        try (FileOutputStream stream = new FileOutputStream(part.toFile())) {
          packed.transferTo(stream);
          // Whatever has the final name is trusted from then on, even after a power cut.
          stream.getFD().sync();
        }
        Files.move(part, home.resolve(name), StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(part);
      }
    }
  }
}
