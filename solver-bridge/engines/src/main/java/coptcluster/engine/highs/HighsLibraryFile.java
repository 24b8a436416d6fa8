package coptcluster.engine.highs;

import coptcluster.engine.common.BundledLibrary;
import java.nio.file.Path;

/** The HiGHS library that this jar carries. */
public final class HighsLibraryFile {
  static final String VERSION = BundledLibrary.HIGHS.version().version();

  private HighsLibraryFile() {}

  public static synchronized Path unpack(Path folder) {
    return BundledLibrary.HIGHS.unpack(folder);
  }
}
