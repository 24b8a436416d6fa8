package coptcluster.server.admission;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.config.AtomicFiles;
import coptcluster.server.scheduling.DefaultEngine;
import coptcluster.server.scheduling.Effect;
import coptcluster.settings.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps what the node has learnt of its tree's default engine over a restart. Stored batch jobs are
 * queued again before any link is up, and would otherwise start on this node's own engine.
 */
public final class DefaultEngineFile {
  private static final Logger LOG = LoggerFactory.getLogger(DefaultEngineFile.class);

  private final Path path;
  private volatile DefaultEngine latest = DefaultEngine.UNKNOWN;

  private DefaultEngineFile(Path path) {
    this.path = path;
  }

  /** Hands the scheduler what is stored, and stores each change. Call it before any request. */
  public static void keep(TokenDesk desk, Path dataFolder, boolean hasParent, Executor blocking) {
    DefaultEngineFile file = new DefaultEngineFile(dataFolder.resolve("default-engine.json"));
    DefaultEngine stored = file.read();
    desk.onOtherEffects(
        effect -> {
          if (effect instanceof Effect.SaveDefaultEngine save) {
            file.latest = save.learnt();
            blocking.execute(file::write);
          }
        });
    desk.execute(
        scheduler -> scheduler.recallDefaultEngine(hasParent ? stored : stored.withoutParent()));
  }

  private DefaultEngine read() {
    try {
      return Files.exists(path)
          ? new ObjectMapper()
              .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
              .readValue(path.toFile(), DefaultEngine.class)
          : DefaultEngine.UNKNOWN;
    } catch (IOException e) {
      throw new Refusal(
          ErrorCode.STORAGE,
          path + " cannot be read or is damaged; delete it, and the node learns it again",
          e);
    }
  }

  private synchronized void write() {
    try {
      AtomicFiles.replace(path, new ObjectMapper().writeValueAsBytes(latest));
    } catch (IOException e) {
      LOG.warn("cannot write {}: {}", path, Failures.describe(e));
    }
  }
}
