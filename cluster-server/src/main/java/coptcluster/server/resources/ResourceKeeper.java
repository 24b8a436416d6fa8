package coptcluster.server.resources;

import coptcluster.server.admission.TokenDesk;
import coptcluster.server.scheduling.Effect;
import coptcluster.server.scheduling.Loan;
import coptcluster.server.scheduling.Stock;
import coptcluster.settings.Failures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the scheduler what this node declares, and writes down what the scheduler lends. */
public final class ResourceKeeper implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ResourceKeeper.class);

  private final TokenDesk desk;
  private final LoanFile file;
  private final Map<String, Stock> stocks;
  private final AtomicReference<@Nullable List<Loan>> unsaved = new AtomicReference<>();
  private final @Nullable CountingProgram program;

  public ResourceKeeper(
      ResourceSettings settings,
      Path dataFolder,
      Path logsFolder,
      TokenDesk desk,
      Executor blocking) {
    this.desk = desk;
    file = new LoanFile(dataFolder.resolve("loans.json"));
    stocks = new HashMap<>(settings.stocks());
    List<Loan> earlier = file.read();
    desk.onOtherEffects(
        effect -> {
          if (effect instanceof Effect.SaveLoans save && unsaved.getAndSet(save.loans()) == null) {
            blocking.execute(this::save);
          }
        });
    desk.execute(scheduler -> scheduler.openLoanBook(earlier, settings.reclaimAfter().toMillis()));
    declare();
    program =
        settings.command().isEmpty()
            ? null
            : new CountingProgram(
                settings, logsFolder.resolve("resource-program.err"), this::recount);
    if (program != null) {
      program.start();
    }
  }

  /** One at a time, and always the newest, so that the file never goes back to an older book. */
  private synchronized void save() {
    List<Loan> loans = unsaved.getAndSet(null);
    if (loans == null) {
      return;
    }
    try {
      file.write(loans);
      desk.execute(scheduler -> scheduler.loansSaved(loans));
    } catch (IOException e) {
      LOG.error(
          "no cluster resource is granted while {} cannot be written: {}",
          file,
          Failures.describe(e));
    }
  }

  private void recount(Map<String, Integer> counts) {
    Map<String, Stock> before = Map.copyOf(stocks);
    counts.forEach(
        (name, count) ->
            stocks.computeIfPresent(
                name, (unused, stock) -> new Stock(count, true, stock.shared())));
    if (!stocks.equals(before)) {
      declare();
    }
  }

  private void declare() {
    Map<String, Stock> declared = Map.copyOf(stocks);
    desk.execute(
        scheduler -> scheduler.changeInventory(inventory -> inventory.withResources(declared)));
  }

  @Override
  public void close() {
    if (program != null) {
      program.close();
    }
  }
}
