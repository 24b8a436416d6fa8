package coptcluster.server.tree;

import coptcluster.server.scheduling.Amounts;
import coptcluster.server.scheduling.Holdings;
import coptcluster.server.scheduling.Loan;
import coptcluster.server.scheduling.Occupant;
import coptcluster.server.scheduling.Request;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What nodes hold, lend and owe, on the wire. What is read is kept within its range. */
final class HoldingsCodec {
  private HoldingsCodec() {}

  static TreeWire.HoldingsMessage toWire(Holdings holdings) {
    TreeWire.HoldingsMessage.Builder message =
        TreeWire.HoldingsMessage.newBuilder()
            .putAllTokensByUser(holdings.tokensByUser())
            .setDebts(toWire(holdings.debts()))
            .addAllLoans(loansToWire(holdings.loans()));
    holdings.occupants().forEach(occupant -> message.addOccupants(toWire(occupant)));
    holdings
        .shares()
        .forEach(
            (name, share) ->
                message.putShares(
                    name,
                    TreeWire.ShareMessage.newBuilder()
                        .setTokens(share.tokens())
                        .setTaken(share.taken())
                        .setThreads(share.threads())
                        .setMemoryMegabytes(share.memoryMegabytes())
                        .setEngine(share.engine())
                        .build()));
    holdings
        .endings()
        .forEach(
            ending ->
                message.addEndings(
                    TreeWire.EndingMessage.newBuilder()
                        .setInMillis(ending.inMillis())
                        .setCost(toWire(ending.cost()))));
    return message.build();
  }

  static Holdings fromWire(TreeWire.HoldingsMessage holdings) {
    Map<String, Holdings.Share> shares = new HashMap<>();
    holdings
        .getSharesMap()
        .forEach(
            (name, share) ->
                shares.put(
                    name,
                    new Holdings.Share(
                        count(share.getTokens()),
                        count(share.getTaken()),
                        count(share.getThreads()),
                        Math.max(0, share.getMemoryMegabytes()),
                        share.getEngine())));
    return new Holdings(
        counts(holdings.getTokensByUserMap()),
        shares,
        holdings.getEndingsList().stream()
            .map(
                ending ->
                    new Holdings.Ending(millis(ending.getInMillis()), fromWire(ending.getCost())))
            .toList(),
        fromWire(holdings.getDebts()),
        loansFromWire(holdings.getLoansList()),
        holdings.getOccupantsList().stream()
            .limit(Occupant.MAX_LISTED)
            .map(HoldingsCodec::fromWire)
            .toList());
  }

  private static TreeWire.OccupantMessage.Builder toWire(Occupant occupant) {
    return TreeWire.OccupantMessage.newBuilder()
        .setNumber(occupant.number())
        .setUser(occupant.user())
        .setProven(occupant.proven())
        .setCost(toWire(occupant.cost()))
        .setHeldMillis(occupant.heldMillis())
        .setEndsInMillis(occupant.endsInMillis())
        .setSpare(occupant.spare())
        .setMovable(occupant.movable())
        .setLeaving(occupant.leaving());
  }

  private static Occupant fromWire(TreeWire.OccupantMessage occupant) {
    return new Occupant(
        occupant.getNumber(),
        occupant.getUser(),
        occupant.getProven(),
        fromWire(occupant.getCost()),
        millis(occupant.getHeldMillis()),
        millis(occupant.getEndsInMillis()),
        occupant.getSpare(),
        occupant.getMovable(),
        occupant.getLeaving());
  }

  private static long millis(long received) {
    return Math.max(0, Math.min(received, Request.MAX_HOLD_MILLIS));
  }

  static TreeWire.DebtsMessage toWire(Holdings.Debts debts) {
    return TreeWire.DebtsMessage.newBuilder()
        .setBorrower(debts.borrower())
        .setLastNumber(debts.lastNumber())
        .addAllAsked(loansToWire(debts.asked()))
        .addAllHeld(loansToWire(debts.held()))
        .build();
  }

  static Holdings.Debts fromWire(TreeWire.DebtsMessage debts) {
    return new Holdings.Debts(
        debts.getBorrower(),
        debts.getLastNumber(),
        loansFromWire(debts.getAskedList()),
        loansFromWire(debts.getHeldList()));
  }

  private static List<TreeWire.LoanMessage> loansToWire(List<Loan> loans) {
    return loans.stream()
        .map(
            loan ->
                TreeWire.LoanMessage.newBuilder()
                    .setBorrower(loan.borrower())
                    .setNumber(loan.number())
                    .setResource(loan.resource())
                    .setCount(loan.count())
                    .build())
        .toList();
  }

  private static List<Loan> loansFromWire(List<TreeWire.LoanMessage> loans) {
    return loans.stream()
        .map(
            loan ->
                new Loan(
                    loan.getBorrower(),
                    loan.getNumber(),
                    loan.getResource(),
                    count(loan.getCount())))
        .toList();
  }

  static TreeWire.AmountsMessage toWire(Amounts amounts) {
    return TreeWire.AmountsMessage.newBuilder()
        .setTokens(amounts.tokens())
        .setThreads(amounts.threads())
        .setMemoryMegabytes(amounts.memoryMegabytes())
        .putAllResources(amounts.resources())
        .build();
  }

  static Amounts fromWire(TreeWire.AmountsMessage amounts) {
    return new Amounts(
        count(amounts.getTokens()),
        count(amounts.getThreads()),
        Math.max(0, amounts.getMemoryMegabytes()),
        counts(amounts.getResourcesMap()));
  }

  static Map<String, Integer> counts(Map<String, Integer> received) {
    Map<String, Integer> counts = new HashMap<>(received);
    counts.values().removeIf(count -> count <= 0);
    return counts;
  }

  private static int count(int received) {
    return Math.max(0, received);
  }
}
