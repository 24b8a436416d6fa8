package coptcluster.server.access;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.access.login.KeyRing;
import coptcluster.server.access.login.Logins;
import coptcluster.server.access.login.StoredKey;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The commands that change the password and the personal keys. */
final class LoginCommands {
  private static final int MAX_PASSWORD_CHARS = 1_000;

  private final Logins logins;
  private final KeyRing keys;
  private final Runnable onPasswordChange;

  LoginCommands(Logins logins, KeyRing keys, Runnable onPasswordChange) {
    this.onPasswordChange = onPasswordChange;
    this.logins = logins;
    this.keys = keys;
  }

  void register(Commands commands) {
    commands.registerWithSecret("setpasswd", this::setPassword);
    commands.register("adduser", this::addUser);
    commands.register("deluser", this::deleteUser);
    commands.register("getusers", this::users);
  }

  private Reply setPassword(Invocation invocation) {
    String password = invocation.argument("the new password, or '' for none");
    if (password.length() > MAX_PASSWORD_CHARS
        || !password.matches("(?!\\h)\\P{Cntrl}*+(?<!\\h)")) {
      throw new Refusal(
          ErrorCode.INVALID,
          "a password has at most "
              + MAX_PASSWORD_CHARS
              + " characters, no control character and no blank at either end, or client.ini could not hold it");
    }
    logins.setPassword(password);
    onPasswordChange.run();
    Reply reply =
        Reply.headed("server set new password (succeeded)")
            .note(
                "open connections stay; new and returning clients and nodes need the new password")
            .note("this lasts until the server restarts; to keep it, set [Main] PassWd in cls.ini");
    if (logins.hasAdminPassword()) {
      reply.note("the tool still takes AdminPassWd");
    }
    if (password.isEmpty()) {
      reply.warn("the server now has no password");
    } else if (!invocation.caller().isConfidential()) {
      reply.warn(
          "the new password crossed the network unencrypted; set it on the server itself, or use TLS");
    }
    return reply.fact("hasPassword", !password.isEmpty()).fact("survivesRestart", false);
  }

  private Reply addUser(Invocation invocation) {
    String user = invocation.argument("the user's name");
    if (!invocation.caller().isConfidential()) {
      throw new Refusal(
          ErrorCode.FORBIDDEN,
          "adduser would send the key across the network unencrypted; run it on the server itself, or use TLS");
    }
    String key = keys.add(user).reveal();
    return Reply.headed("server added user " + user + " (succeeded)")
        .note("this line goes into that user's client.ini, and cannot be shown again:")
        .line("  Key = " + key)
        .note("the key survives a restart")
        .fact("user", user)
        .fact("key", key)
        .fact("survivesRestart", true);
  }

  private Reply deleteUser(Invocation invocation) {
    String user = invocation.argument("the user's name");
    keys.remove(user);
    Reply reply =
        Reply.headed("server deleted user " + user + " (succeeded)")
            .note("the change survives a restart");
    if (keys.isInherited(user)) {
      reply.warn("the key that this node inherits for " + user + " is still in force");
    }
    return reply.fact("user", user).fact("survivesRestart", true);
  }

  private Reply users(Invocation invocation) {
    invocation.requireNoArguments();
    List<List<String>> rows = new ArrayList<>(List.of(List.of("Created", "Origin", "User")));
    List<Map<String, Object>> facts = new ArrayList<>();
    for (StoredKey key : keys.keys()) {
      boolean inherited = keys.isInherited(key.user());
      rows.add(List.of(key.created().toString(), inherited ? "parent" : "local", key.user()));
      facts.add(
          new TreeMap<>(
              Map.of(
                  "user",
                  key.user(),
                  "created",
                  key.created().toString(),
                  "inherited",
                  inherited)));
    }
    return Reply.headed("user info").table(rows).fact("users", facts);
  }
}
