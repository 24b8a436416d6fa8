package coptcluster.server.scheduling.root;

import coptcluster.server.scheduling.Holdings;
import coptcluster.server.scheduling.Occupant;
import coptcluster.server.scheduling.QueuePolicy;
import coptcluster.server.scheduling.Request;
import java.util.HashMap;
import java.util.Map;

/** How many tokens each user holds, by the nodes' reports, and how much they have lately used. */
final class Accounts {
  /** Beyond so many users, the past of those who hold nothing is forgotten. */
  private static final int MAX_ACCOUNTS = 100_000;

  /** A token counts as used for so long at once, or one user would get all of a burst. */
  private static final double DOWN_PAYMENT_MILLIS = 1_000;

  private static final class Account {
    int tokens;

    /** Those of its tokens that count for its limit, but not as use. */
    int spare;

    double usedMillis;
    long updatedMillis;
  }

  private final QueuePolicy policy;
  private final Map<String, Account> accounts = new HashMap<>();

  Accounts(QueuePolicy policy) {
    this.policy = policy;
  }

  /** Counts a node's new report in the place of its last. */
  void replace(Holdings before, Holdings after, long now) {
    if (!before.tokensByUser().equals(after.tokensByUser())
        || !before.occupants().isEmpty()
        || !after.occupants().isEmpty()) {
      count(before, -1, now);
      count(after, 1, now);
    }
  }

  /** Adds a node's report, or with a sign of -1 takes it off. */
  void count(Holdings holdings, int sign, long now) {
    holdings.tokensByUser().forEach((user, tokens) -> add(user, sign * tokens, now));
    for (Occupant occupant : holdings.occupants()) {
      if (occupant.spare() || occupant.leaving()) {
        account(occupant.user()).spare += sign;
      }
    }
  }

  void add(String user, int tokens, long now) {
    Account account = account(user);
    account.usedMillis = usedMillis(account, now);
    account.updatedMillis = now;
    account.tokens += tokens;
  }

  private Account account(String user) {
    return accounts.computeIfAbsent(user, unused -> new Account());
  }

  /** The integral of the tokens held, with each moment's weight halving every half-life. */
  private double usedMillis(Account account, long now) {
    double meanLife = policy.fairShare().halfLifeMillis() / Math.log(2);
    double faded = -Math.expm1(-Math.max(0, now - account.updatedMillis) / meanLife);
    return account.usedMillis * (1 - faded) + (account.tokens - account.spare) * meanLife * faded;
  }

  /** Recent use for each of the user's shares. The lowest goes first. */
  double standing(String user, long now) {
    Account account = accounts.get(user);
    return account == null
        ? 0
        : (usedMillis(account, now)
                + Math.max(0, account.tokens - account.spare) * DOWN_PAYMENT_MILLIS)
            / policy.fairShare().shares().of(user);
  }

  /** How many more tokens the user may hold. */
  int tokensAllowed(String user) {
    Account account = accounts.get(user);
    return policy.limits().running().of(user) - (account == null ? 0 : account.tokens);
  }

  /** A session in an allocation takes a token that has been counted already. */
  boolean allow(Request request) {
    return request.requirements().isInAllocation()
        || request.requirements().tokens() <= tokensAllowed(request.who().user());
  }

  void forgetIdle(long now) {
    boolean keepUse = policy.fairShare().on() && accounts.size() <= MAX_ACCOUNTS;
    accounts
        .values()
        .removeIf(account -> account.tokens == 0 && (!keepUse || usedMillis(account, now) < 1));
  }
}
