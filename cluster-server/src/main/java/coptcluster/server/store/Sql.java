package coptcluster.server.store;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One connection, for one thread at a time. Values always travel as parameters. */
public final class Sql implements AutoCloseable {
  /** Turns the current row into a value. */
  @FunctionalInterface
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException, IOException;
  }

  private final Connection connection;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();
  private final List<Runnable> afterCommit = new ArrayList<>();
  private final Set<String> chores = new HashSet<>();

  Sql(Connection connection) {
    this.connection = connection;
  }

  /** Returns how many rows changed. */
  public int update(String statement, @Nullable Object... values) throws SQLException {
    return bind(statement, values).executeUpdate();
  }

  public <T> List<T> query(String statement, RowReader<T> reader, @Nullable Object... values)
      throws SQLException, IOException {
    List<T> rows = new ArrayList<>();
    try (ResultSet row = bind(statement, values).executeQuery()) {
      while (row.next()) {
        rows.add(reader.read(row));
      }
    }
    return rows;
  }

  /** The first column of the first row, or 0 without one. */
  public long number(String statement, @Nullable Object... values) throws SQLException {
    try (ResultSet row = bind(statement, values).executeQuery()) {
      return row.next() ? row.getLong(1) : 0;
    }
  }

  /** True once in each transaction, for a chore that need not be done for each of its writes. */
  public boolean isFirstFor(String chore) {
    return chores.add(chore);
  }

  /** For what cannot be undone, such as deleting a file. */
  public void afterCommit(Runnable action) {
    afterCommit.add(action);
  }

  void commit() throws SQLException {
    script("COMMIT");
    chores.clear();
    afterCommit.forEach(Runnable::run);
    afterCommit.clear();
  }

  void script(String statements) throws SQLException {
    try (Statement all = connection.createStatement()) {
      all.executeUpdate(statements);
    }
  }

  private PreparedStatement bind(String statement, @Nullable Object[] values) throws SQLException {
    PreparedStatement ready = prepared.get(statement);
    if (ready == null) {
      ready = connection.prepareStatement(statement);
      prepared.put(statement, ready);
    }
    for (int index = 0; index < values.length; index++) {
      ready.setObject(index + 1, values[index]);
    }
    return ready;
  }

  /** Undoes a transaction that is still open. */
  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      // What was committed is on disk, and the rest was meant to go.
    }
  }
}
