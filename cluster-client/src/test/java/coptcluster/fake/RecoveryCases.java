package coptcluster.fake;

import static java.util.Objects.requireNonNull;

import coptcluster.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The tables of {@code recovery-cases.txt}. */
public final class RecoveryCases {
  private RecoveryCases() {}

  /** One row, by the names of its table's columns. */
  public record Case(Map<String, String> cells) {
    public String text(String column) {
      return requireNonNull(cells.get(column), column);
    }

    public boolean yes(String column) {
      return text(column).equals("yes");
    }

    public double number(String column) {
      return text(column).equals("-") ? Double.NaN : Double.parseDouble(text(column));
    }

    public int count(String column) {
      return Integer.parseInt(text(column));
    }

    public <E extends Enum<E>> E constant(String column, Class<E> type) {
      return Enum.valueOf(type, text(column).toUpperCase(Locale.ROOT).replace(' ', '_'));
    }

    /** Its words, with each "x*3" written out. */
    public List<String> words(String column) {
      return Arrays.stream(text(column).split(" ", -1))
          .map(word -> (word + "*1").split("\\*", -1))
          .flatMap(parts -> Collections.nCopies(Integer.parseInt(parts[1]), parts[0]).stream())
          .toList();
    }
  }

  public static List<Case> table(String name) throws IOException {
    return table("recovery-cases.txt", name);
  }

  /** A table of another file that is laid out in the same way. */
  public static List<Case> table(String file, String name) throws IOException {
    List<List<String>> rows =
        Files.readAllLines(
                Prerequisites.checkout().resolve("cluster-client/src/test/resources/" + file))
            .stream()
            .dropWhile(line -> !line.equals("[" + name + "]"))
            .skip(1)
            .takeWhile(line -> !line.startsWith("["))
            .filter(line -> !line.isBlank() && !line.startsWith("#"))
            .map(line -> Arrays.stream(line.split("\\|", -1)).map(String::strip).toList())
            .toList();
    List<Case> cases = new ArrayList<>();
    for (List<String> row : rows.subList(1, rows.size())) {
      Map<String, String> cells = new LinkedHashMap<>();
      for (int column = 0; column < row.size(); column++) {
        cells.put(rows.get(0).get(column), row.get(column));
      }
      cases.add(new Case(cells));
    }
    return cases;
  }
}
