package coptcluster.server.worker;

import coptcluster.engine.Engine;
import coptcluster.model.packed.Spool;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

class ScipInWorkerTest extends EngineContract {
  private WorkerPool pool;

  @BeforeAll
  void start(@TempDir Path folder) {
    pool = new WorkerPool(new Spool(folder, Runnable::run), folder, Duration.ofSeconds(10));
    FreeEngines.addPeers(pool);
  }

  @AfterAll
  void stop() {
    pool.close();
  }

  @Override
  protected Engine engine() {
    return FreeEngines.scip(pool);
  }

  @Override
  protected Set<Feature> features() {
    return EnumSet.complementOf(EnumSet.of(Feature.TUNING));
  }
}
