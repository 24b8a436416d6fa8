package coptcluster.server.command;

import static java.util.Objects.requireNonNull;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.logging.Audit;
import coptcluster.settings.Text;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.UnaryOperator;

/**
 * The commands by name. Each subject registers its own while the daemon is wired. Every change and
 * every refusal is audited here, so a command has nothing to do for that.
 */
public final class Commands {
  /** Runs on a thread that may block, and throws a {@link Refusal} for what it will not do. */
  @FunctionalInterface
  public interface Handler {
    Reply run(Invocation invocation);
  }

  private record Registered(Handler handler, boolean changes, boolean secret) {}

  private final Map<String, Registered> handlers =
      new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Registers a command, which counts as a change unless its name starts with "get". */
  public void register(String name, Handler handler) {
    add(name, new Registered(handler, !name.startsWith("get"), false));
  }

  /** Registers a command that changes nothing, whatever its name. */
  public void registerQuery(String name, Handler handler) {
    add(name, new Registered(handler, false, false));
  }

  /** Registers a change whose arguments no log may show. Its refusals must not quote them. */
  public void registerWithSecret(String name, Handler handler) {
    add(name, new Registered(handler, true, true));
  }

  /** Puts a command's handler inside another. */
  public void extend(String name, UnaryOperator<Handler> wrapper) {
    Registered inner = requireNonNull(handlers.get(name), name);
    handlers.put(name, new Registered(wrapper.apply(inner.handler), inner.changes, inner.secret));
  }

  private void add(String name, Registered command) {
    if (handlers.put(name, command) != null) {
      throw new IllegalStateException("two commands are called " + name);
    }
  }

  public Reply run(Invocation invocation) {
    String who = invocation.caller().audited();
    Registered command = handlers.get(invocation.name());
    try {
      if (command == null) {
        throw new Refusal(
            ErrorCode.INVALID,
            "unknown command "
                + invocation.name()
                + Text.suggestion(invocation.name(), handlers.keySet())
                + "\nrun copt_clstool with no arguments for the list");
      } else if (command.changes) {
        // Beforehand, since a command may take hours, or be the last thing that the daemon does.
        Audit.change(who, describe(invocation, command.secret));
      }
      return command.handler.run(invocation);
    } catch (Refusal refusal) {
      Audit.refusal(command == null ? who : who + " in " + invocation.name(), refusal);
      throw refusal;
    }
  }

  /** Audits a command that is to run elsewhere, and returns whether it is a change. */
  public boolean audit(Invocation invocation, String where) {
    Registered command = requireNonNull(handlers.get(invocation.name()), invocation.name());
    if (command.changes) {
      Audit.change(invocation.caller().audited(), describe(invocation, command.secret) + where);
    }
    return command.changes;
  }

  private static String describe(Invocation invocation, boolean secret) {
    StringJoiner words = new StringJoiner(" ").add(invocation.name());
    invocation.arguments().forEach(word -> words.add(secret ? "(hidden)" : Audit.quoted(word)));
    return words.toString();
  }
}
