package coptcluster.server.provision.root;

import static java.nio.charset.StandardCharsets.UTF_8;

import coptcluster.server.config.Folders;
import coptcluster.settings.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A folder for each job, with its output and its node's logs. They are private, since a job's id
 * lets one read the job.
 */
record NodeLogs(Path parent) {
  /** Of jobs that are over. */
  static final int MAX_KEPT = 200;

  private static final Logger LOG = LoggerFactory.getLogger(NodeLogs.class);
  private static final String OUTPUT = "output.txt";
  private static final int TAIL_BYTES = 16_384;

  Path folder(String jobName) {
    return parent.resolve(jobName);
  }

  /** Makes a job's folder, in place of the oldest, and returns the file for its output. */
  Path prepare(String jobName, Set<String> live) throws IOException {
    try {
      Folders.createPrivate(parent);
      Folders.createPrivate(folder(jobName));
    } catch (IOException e) {
      throw new IOException("cannot make a folder in " + parent + ": " + Failures.describe(e), e);
    }
    try {
      deleteOldest(live);
    } catch (IOException | UncheckedIOException e) {
      LOG.warn("cannot delete old logs in {}: {}", parent, e.toString());
    }
    return folder(jobName).resolve(OUTPUT);
  }

  private void deleteOldest(Set<String> live) throws IOException {
    Map<Path, Long> ended = new HashMap<>();
    try (Stream<Path> folders = Files.list(parent)) {
      for (Path folder : folders.toList()) {
        String name = folder.getFileName().toString();
        if (name.startsWith("copt-") && !live.contains(name)) {
          ended.put(folder, Files.getLastModifiedTime(folder).toMillis());
        }
      }
    }
    for (Map.Entry<Path, Long> old :
        ended.entrySet().stream()
            .sorted(Map.Entry.<Path, Long>comparingByValue().reversed())
            .skip(MAX_KEPT)
            .toList()) {
      Folders.discard(old.getKey());
    }
  }

  /** The last errors of a node or of the shell that started it; failing those, the last warning. */
  Optional<String> lastComplaint(String jobName) {
    Path output = folder(jobName).resolve(OUTPUT);
    List<String> lines;
    try (InputStream bytes = Files.newInputStream(output)) {
      long skipped = bytes.skip(Math.max(0, Files.size(output) - TAIL_BYTES));
      lines =
          new String(bytes.readNBytes(TAIL_BYTES), UTF_8)
              .lines()
              .skip(skipped > 0 ? 1 : 0)
              .filter(line -> !line.isBlank() && !line.startsWith("[ Info]"))
              .toList();
    } catch (IOException e) {
      return Optional.empty(); // The job never started, or its node does not share this folder.
    }
    List<String> errors = lines.stream().filter(line -> !line.startsWith("[ Warn]")).toList();
    List<String> last =
        errors.isEmpty()
            ? lines.subList(Math.max(0, lines.size() - 1), lines.size())
            : errors.subList(Math.max(0, errors.size() - 2), errors.size());
    return last.isEmpty() ? Optional.empty() : Optional.of(String.join(" ", last));
  }
}
