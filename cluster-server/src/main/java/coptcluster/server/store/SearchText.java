package coptcluster.server.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.text.Normalizer;
import java.util.Locale;
import org.sqlite.Function;

/** Text as a search compares it: in one letter case, and with each accent encoded in one way. */
public final class SearchText {
  private static final String FUNCTION = "search_text";

  private SearchText() {}

  /** It ends in upper case, because Greek's lower case depends on a letter's place in its word. */
  public static String of(String text) {
    String apart = Normalizer.normalize(text, Normalizer.Form.NFD);
    return Normalizer.normalize(
        apart.toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT), Normalizer.Form.NFC);
  }

  /** The same in SQL. ASCII text is left to SQLite, since a call into Java for each row is slow. */
  static String inSql(String expression) {
    return "CASE WHEN length(%1$s) = octet_length(%1$s) THEN upper(%1$s) ELSE %2$s(%1$s) END"
        .formatted(expression, FUNCTION);
  }

  static void register(Connection connection) throws SQLException {
    Function function =
        new Function() {
          @Override
          protected void xFunc() throws SQLException {
            String text = value_text(0);
            result(text == null ? "" : of(text));
          }
        };
    Function.create(connection, FUNCTION, function, 1, Function.FLAG_DETERMINISTIC);
  }
}
