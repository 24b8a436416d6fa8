package coptcluster.server.engines;

import coptcluster.engine.Engine;
import coptcluster.engine.catalogue.CoptInstaller;
import coptcluster.engine.copt.CoptFolder;
import coptcluster.engine.copt.CoptFolderLoader;
import coptcluster.engine.copt.CoptTrial;
import coptcluster.model.run.EngineVersion;
import coptcluster.server.routine.Routine;
import coptcluster.server.worker.WorkerPool;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts each version of COPT where {@code [Solver] Isolation} puts it. */
final class CoptPlacement implements CoptInstaller.Starter, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CoptPlacement.class);

  private final WorkerPool workers;
  private final EngineSettings.Isolation isolation;
  private final List<ResidentCopt> resident = new CopyOnWriteArrayList<>();
  private final Routine licenseReview;

  CoptPlacement(WorkerPool workers, EngineSettings.Isolation isolation) {
    this.workers = workers;
    this.isolation = isolation;
    Duration limit = WorkerPool.LICENSE_IDLE_LIMIT;
    Duration pause = limit.dividedBy(4);
    licenseReview = Routine.start("daemon-licences", pause, pause, () -> returnLicenses(limit));
  }

  @Override
  public Engine start(CoptFolder copy, CoptTrial.Passed trial) {
    EngineVersion version = trial.version();
    Engine inWorker =
        workers.engine(
            version,
            CoptFolderLoader.class,
            CoptFolderLoader.settings(copy),
            copy.isLeased(),
            trial.parameters());
    if (isolation != EngineSettings.Isolation.DAEMON) {
      return inWorker;
    }
    Optional<Path> stray = copy.strayClientFile();
    if (stray.isPresent()) {
      // Workers have an empty working folder, and the trial has shown the other places to be clear.
      LOG.warn(
          "COPT v{} runs in workers: without a licence, it would obey {} inside the daemon",
          version.version(),
          stray.get());
      return inWorker;
    }
    ResidentCopt engine = new ResidentCopt(copy, trial, inWorker, this);
    resident.add(engine);
    return engine;
  }

  /** Returns the licences that the daemon's own process has not used for this long. */
  void returnLicenses(Duration unusedFor) {
    resident.forEach(engine -> engine.returnLicense(unusedFor));
  }

  /** Returns every licence that is not in use, so that a solve finds the server's last one free. */
  void returnIdleLicenses() {
    returnLicenses(Duration.ZERO);
    workers.returnIdleLicenses();
  }

  /** Gives the licences back. */
  @Override
  public void close() {
    licenseReview.close();
    resident.forEach(ResidentCopt::close);
  }
}
