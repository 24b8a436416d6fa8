package coptcluster.server.scheduling.node;

import coptcluster.server.scheduling.BookCopy;
import coptcluster.server.scheduling.LoadSample;
import coptcluster.server.scheduling.Measures;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.ReservationBook;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.server.scheduling.TimeLeft;
import coptcluster.server.scheduling.TreeMessage.Report;
import java.util.function.LongSupplier;

/** What one node tells the root of itself, and when. */
final class StatusReporter {
  private final String id;
  private final Ledger ledger;
  private final LoanBook loanBook;
  private final BookCopy book;
  private final SchedulerSettings settings;
  private final LongSupplier clockMillis;
  private final MessageRouter router;
  private String address;
  private LoadSample sample = LoadSample.NONE;
  private TimeLeft timeLeft = TimeLeft.ENDLESS;
  private long filterRevision;
  private long statusVersion;
  private long reportedMillis;
  private int sessionsSinceSample;
  private int yieldable;

  /** Of the root's book, as far as this node knows. It is 0 if the root is too old to have one. */
  private long rootBookDigest = ReservationBook.EMPTY.digest();

  StatusReporter(
      String id,
      String address,
      Ledger ledger,
      LoanBook loanBook,
      BookCopy book,
      SchedulerSettings settings,
      LongSupplier clockMillis,
      MessageRouter router) {
    this.id = id;
    this.address = address;
    this.ledger = ledger;
    this.loanBook = loanBook;
    this.book = book;
    this.settings = settings;
    this.clockMillis = clockMillis;
    this.router = router;
  }

  void measure(Measures capacity, Measures load) {
    Measures counted =
        new Measures(load.cpu(), load.memory(), sessionsSinceSample, load.disk(), load.network());
    sample = new LoadSample(sample.number() + 1, capacity, counted);
    sessionsSinceSample = 0;
  }

  void countSession() {
    sessionsSinceSample++;
  }

  void countFilterChange() {
    filterRevision++;
  }

  String address() {
    return address;
  }

  void setAddress(String changed) {
    address = changed;
  }

  TimeLeft timeLeft() {
    return timeLeft;
  }

  void setTimeLeft(TimeLeft changed) {
    timeLeft = changed;
  }

  int yieldable() {
    return yieldable;
  }

  void setYieldable(int changed) {
    yieldable = changed;
  }

  void setRootBookDigest(long changed) {
    rootBookDigest = changed;
  }

  long version() {
    return statusVersion;
  }

  boolean isDue(long now) {
    return now - reportedMillis >= settings.reportMillis();
  }

  void report() {
    reportedMillis = clockMillis.getAsLong();
    // With the status, so that a root never gives out this node's tokens before it has the book.
    boolean rootLacksBook = rootBookDigest != 0 && rootBookDigest != book.digest();
    router.toRoot(new Report(nextStatus(), rootLacksBook ? book.book() : ReservationBook.EMPTY));
  }

  NodeStatus nextStatus() {
    statusVersion++;
    return status();
  }

  NodeStatus status() {
    return new NodeStatus(
        id,
        address,
        statusVersion,
        ledger.inventory(),
        ledger.pauses(),
        ledger.used(),
        ledger.holdings(
            id, loanBook.confirmed(), !book.book().entries().isEmpty(), clockMillis.getAsLong()),
        yieldable,
        filterRevision,
        settings.reportMillis(),
        sample,
        timeLeft,
        book.digest());
  }
}
