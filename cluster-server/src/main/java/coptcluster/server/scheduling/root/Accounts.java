package coptcluster.server.scheduling.root;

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
    double usedMillis;
    long updatedMillis;
  }

  private final QueuePolicy policy;
  private final Map<String, Account> accounts = new HashMap<>();

  Accounts(QueuePolicy policy) {
    this.policy = policy;
  }

  /** Counts a node's new report in the place of its last. */
  void replace(Map<String, Integer> before, Map<String, Integer> after, long now) {
    if (!before.equals(after)) {
      before.forEach((user, tokens) -> add(user, -tokens, now));
      after.forEach((user, tokens) -> add(user, tokens, now));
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
    return account.usedMillis * (1 - faded) + account.tokens * meanLife * faded;
  }

  /** Recent use for each of the user's shares. The lowest goes first. */
  double standing(String user, long now) {
    Account account = accounts.get(user);
    return account == null
        ? 0
        : (usedMillis(account, now) + account.tokens * DOWN_PAYMENT_MILLIS)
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
