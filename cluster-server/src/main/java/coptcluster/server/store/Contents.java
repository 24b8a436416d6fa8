package coptcluster.server.store;

import coptcluster.model.packed.FilePayload;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.Spool;
import coptcluster.server.config.Folders;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Models and solutions. A small one lies in its row, and so needs no flush of its own. The row says
 * which it is, so that a release with another idea of small can read it.
 */
public final class Contents {
  private static final String IN_FILE = "bytes IS NULL AND size > 0";

  private final Path folder;

  public Contents(Database database) {
    folder = database.folder().resolve("files");
  }

  public boolean has(Sql sql, String id) throws SQLException {
    return sql.number("SELECT 1 FROM content WHERE id = ?", id) == 1;
  }

  /** Stores it, unless it is there. A file is in place before the row that names it. */
  public void add(Sql sql, Content content) throws SQLException, IOException {
    if (!has(sql, content.id())) {
      addNew(sql, content);
    }
  }

  /** The same for a caller who knows that it is not there. */
  public void addNew(Sql sql, Content content) throws SQLException, IOException {
    Payload bytes = content.bytes();
    byte[] inline = null;
    if (bytes.size() > Spool.MAX_IN_MEMORY_BYTES && bytes.file().isPresent()) {
      link(bytes.file().orElseThrow(), Folders.createLasting(folder).resolve(content.id()));
    } else {
      inline = bytes.copy(0, (int) bytes.size()).array();
    }
    sql.update("INSERT INTO content VALUES (?, ?, ?)", content.id(), bytes.size(), inline);
  }

  private void link(Path source, Path target) throws IOException {
    if (!Files.exists(target)) { // It does after a commit that failed.
      Files.createLink(target, source);
    }
    Folders.sync(folder);
  }

  /** The bytes, if they are stored. A file stays where it is, and need not be closed. */
  public Optional<Payload> find(Sql sql, @Nullable String id) throws SQLException, IOException {
    return sql
        .<Payload>query(
            "SELECT " + IN_FILE + ", bytes FROM content WHERE id = ?",
            row ->
                row.getBoolean(1)
                    ? FilePayload.of(folder.resolve(id))
                    : new MemoryPayload(
                        ByteBuffer.wrap(Objects.requireNonNullElse(row.getBytes(2), new byte[0]))),
            id)
        .stream()
        .findFirst();
  }

  public void delete(Sql sql, String id) throws SQLException {
    if (sql.number("SELECT " + IN_FILE + " FROM content WHERE id = ?", id) == 1) {
      sql.afterCommit(() -> deleteUnlessStored(sql, folder.resolve(id)));
    }
    sql.update("DELETE FROM content WHERE id = ?", id);
  }

  /** Deletes the files that a crash or a failed commit left without a row, and counts them. */
  public int deleteStrays(Sql sql) throws SQLException, IOException {
    int strays = 0;
    if (Files.exists(folder)) {
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.toList()) {
          if (!has(sql, file.getFileName().toString())) {
            sql.afterCommit(() -> deleteUnlessStored(sql, file));
            strays++;
          }
        }
      }
    }
    return strays;
  }

  /** A later write of the same commit may have stored it again. */
  private void deleteUnlessStored(Sql sql, Path file) {
    try {
      if (!has(sql, file.getFileName().toString())) {
        Files.deleteIfExists(file);
      }
    } catch (SQLException | IOException e) {
      // It goes with the next strays.
    }
  }
}
