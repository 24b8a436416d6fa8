package coptcluster.tool.terminal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.settings.Notice;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.Consumer;

/**
 * Turns Ctrl-C and SIGTERM into a request to stop, and a second one into an exit. A shutdown hook
 * would not do: it never hears the second, which is the way out when the server is silent.
 */
public final class Interrupts {
  private static final int EXIT_BY_SIGNAL = 130;

  /** What the next signal raises. Guarded by the class. */
  @GuardedBy("Interrupts.class")
  private static StopSignal target = new StopSignal();

  private Interrupts() {}

  /** Once this returns, the earlier target is either raised already or never will be. */
  public static synchronized void redirectTo(StopSignal stop, Consumer<Notice> notices) {
    target = stop;
    handle(List.of("INT", "TERM"), () -> react(notices), notices);
  }

  /** With nothing left to stop, a signal ends the program. */
  public static void exitOnSignal(Consumer<Notice> notices) {
    StopSignal spent = new StopSignal();
    spent.raise(StopReason.CLIENT);
    redirectTo(spent, notices);
  }

  private static synchronized void react(Consumer<Notice> notices) {
    if (target.isRaised()) {
      System.exit(EXIT_BY_SIGNAL);
    }
    notices.accept(Notice.warning("stopping; press Ctrl-C again to quit without a result"));
    target.raise(StopReason.CLIENT);
  }

  /** Has these signals run the reaction, in the place of whatever they did before. */
  public static void handle(List<String> signals, Runnable reaction, Consumer<Notice> notices) {
    // The JDK supports sun.misc.Signal, but naming it draws a warning that cannot be suppressed.
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      InvocationHandler calls =
          (proxy, method, arguments) -> {
            if (method.getDeclaringClass() == Object.class) {
              return method.invoke(reaction, arguments);
            }
            reaction.run();
            return null;
          };
      Object handler =
          Proxy.newProxyInstance(
              Interrupts.class.getClassLoader(), new Class<?>[] {handlerType}, calls);
      for (String name : signals) {
        signal
            .getMethod("handle", signal, handlerType)
            .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
      }
    } catch (ReflectiveOperationException e) {
      notices.accept(Notice.warning("on this JVM, Ctrl-C will quit without a result: " + e));
    }
  }
}
