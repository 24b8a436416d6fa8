package coptcluster.capi;

import coptcluster.kit.NativeClient;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/** The functions that our {@code copt.h} declares. */
final class Header {
  private static final Pattern PROTOTYPE =
      Pattern.compile("(?m)^int COPT_CALL (COPT_\\w+)\\(([^;]*)\\);");

  /** A comma outside the brackets of a callback's own parameters. */
  private static final Pattern SEPARATOR = Pattern.compile(",\\s*(?![^(]*\\))");

  record Function(String name, List<String> parameters, boolean refuses) {}

  private Header() {}

  static List<Function> functions() throws IOException {
    String text = Files.readString(NativeClient.home().resolve("include/copt.h"));
    int refusals = text.indexOf("---- Functions that refuse ----");
    return PROTOTYPE
        .matcher(text)
        .results()
        .map(
            found ->
                new Function(
                    found.group(1),
                    SEPARATOR.splitAsStream(found.group(2)).toList(),
                    found.start() > refusals))
        .toList();
  }
}
