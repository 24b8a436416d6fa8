package coptcluster.settings;

import java.util.Collection;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Helpers for text that people typed. */
public final class Text {
  /** A spreadsheet set up for another locale also begins a new cell after a semicolon. */
  private static final Pattern FORMULA =
      Pattern.compile("(^|;)(?=[\\h\"]*[-=+@\\uFF0B\\uFF0D\\uFF1D\\uFF20])");

  private Text() {}

  /** Text for a CSV file, with an apostrophe before whatever a spreadsheet would compute. */
  public static String spreadsheetCell(String text) {
    return FORMULA.matcher(printable(text)).replaceAll("$1'");
  }

  /** Escapes whatever could start a new line, steer a terminal or turn the text around. */
  public static String printable(String text) {
    StringBuilder safe = new StringBuilder(text.length());
    for (int index = 0; index < text.length(); index++) {
      char character = text.charAt(index);
      int type = Character.getType(character);
      if (character != '\t'
          && (type == Character.CONTROL
              || type == Character.FORMAT
              || type == Character.LINE_SEPARATOR
              || type == Character.PARAGRAPH_SEPARATOR)) {
        safe.append(String.format("\\u%04x", (int) character));
      } else {
        safe.append(character);
      }
    }
    return safe.toString();
  }

  /**
   * "; did you mean X?" with the known name nearest to a misspelt one, or nothing if none is near.
   */
  public static String suggestion(String misspelt, Collection<String> known) {
    LevenshteinDistance distance =
        new LevenshteinDistance(Math.max(2, Math.min(6, misspelt.length() / 2)));
    String nearest = null;
    int least = Integer.MAX_VALUE;
    for (String name : known) {
      int edits = distance.apply(misspelt.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
      if (edits >= 0 && edits < least) {
        least = edits;
        nearest = name;
      }
    }
    return nearest == null ? "" : "; did you mean " + nearest + "?";
  }
}
