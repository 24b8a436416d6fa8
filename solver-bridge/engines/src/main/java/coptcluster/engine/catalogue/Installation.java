package coptcluster.engine.catalogue;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.stream.Stream;

/**
 * One version's folder as it stands on the disk. Two are equal while nothing in it has changed.
 *
 * @param stamps the size, time and identity of the library and of each file that it depends on
 */
record Installation(Path folder, Path library, List<String> stamps) {
  static Installation of(Path folder, Installer<?> installer) {
    Path library = folder.resolve(installer.libraryName());
    return new Installation(
        folder,
        library,
        Stream.concat(Stream.of(library), installer.otherFiles(folder).stream())
            .map(file -> file + " " + stamp(file))
            .toList());
  }

  /** Refuses a library whose folder bears another version than the library has. */
  static void requireInFolderOf(Path library, String title, String version) {
    if (!library.getName(library.getNameCount() - 2).toString().equals(version)) {
      throw new Refusal(
          ErrorCode.ENGINE_UNAVAILABLE,
          "the library is %s %s; name its folder %s".formatted(title, version, version));
    }
  }

  private static String stamp(Path file) {
    try {
      BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
      return facts.size() + " " + facts.lastModifiedTime() + " " + facts.fileKey();
    } catch (IOException e) {
      return "unreadable";
    }
  }
}
