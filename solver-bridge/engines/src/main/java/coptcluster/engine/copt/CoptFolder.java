package coptcluster.engine.copt;

import coptcluster.engine.local.LibraryTrial;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * A private folder with all that a process needs to run one libcopt: a copy of the library and of
 * its licence. A loaded library that is overwritten in place kills its process, and nobody writes
 * to this copy. It also keeps an access key off the command lines of workers.
 */
public record CoptFolder(Path path) {
  public static final String LIBRARY_NAME = System.mapLibraryName("copt");
  private static final String SETTINGS_NAME = "lease.properties";

  /** Makes a new folder under {@code parent} that only this user can read. */
  public static CoptFolder create(Path parent, Path library, CoptLicense license)
      throws IOException {
    CoptFolder folder =
        new CoptFolder(
            Files.createTempDirectory(Files.createDirectories(parent.toAbsolutePath()), "copt"));
    try {
      Files.copy(library, folder.library());
      folder.store(license);
      return folder;
    } catch (IOException | Refusal e) {
      folder.delete();
      throw e;
    }
  }

  private void store(CoptLicense license) throws IOException {
    if (license instanceof CoptLicense.KeyFiles files) {
      copyLicenseFile(files.license(), CoptLicense.LICENSE_NAME);
      copyLicenseFile(files.key(), CoptLicense.KEY_NAME);
    } else if (license instanceof CoptLicense.Leased leased) {
      Properties settings = new Properties();
      settings.putAll(leased.settings());
      try (Writer writer = Files.newBufferedWriter(path.resolve(SETTINGS_NAME))) {
        settings.store(writer, null);
      }
    }
  }

  private void copyLicenseFile(Path file, String name) throws IOException {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw new Refusal(
          ErrorCode.LICENSE,
          "the licence file " + file + " is missing or cannot be read; a licence is two files");
    }
    Files.copy(file, path.resolve(name));
  }

  Path library() {
    return path.resolve(LIBRARY_NAME);
  }

  /** Whether the licence is a floating or web one, of which each process takes its own. */
  public boolean isLeased() {
    return Files.exists(path.resolve(SETTINGS_NAME));
  }

  CoptLicense license() {
    Path file = path.resolve(SETTINGS_NAME);
    if (!Files.exists(file)) {
      CoptLicense.KeyFiles files = CoptLicense.KeyFiles.in(path);
      return files.isPresent() ? files : new CoptLicense.Unconfigured();
    }
    Properties stored = new Properties();
    try (Reader reader = Files.newBufferedReader(file)) {
      stored.load(reader);
    } catch (IOException e) {
      throw new Refusal(ErrorCode.STORAGE, "cannot read " + file + ": " + e, e);
    }
    Map<String, String> settings = new HashMap<>();
    stored.stringPropertyNames().forEach(name -> settings.put(name, stored.getProperty(name)));
    return new CoptLicense.Leased(settings);
  }

  /**
   * A client.ini that libcopt would obey in this process, sending our jobs to the server named
   * there. It meets one while it searches for a licence, and no setting turns that off.
   */
  public Optional<Path> strayClientFile() {
    if (!(license() instanceof CoptLicense.Unconfigured)) {
      return Optional.empty();
    }
    return Stream.of(
            Optional.of(Path.of("")),
            ProcessHandle.current().info().command().map(Path::of).map(Path::getParent),
            Optional.ofNullable(System.getenv("HOME")).map(home -> Path.of(home, "copt")),
            Optional.of(Path.of(System.getProperty("user.home"), "copt")),
            Optional.ofNullable(System.getenv("COPT_LICENSE_DIR")).map(Path::of))
        .flatMap(Optional::stream)
        .map(folder -> folder.resolve("client.ini").toAbsolutePath())
        .filter(Files::exists)
        .findFirst();
  }

  public void delete() {
    LibraryTrial.discard(path);
  }
}
