package coptcluster.server.memory;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Reply;
import coptcluster.server.scheduling.Inventory;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The three {@code setmem} commands, and the memory lines of {@code getinfo}. */
public final class MemoryCommands {
  private static final Logger LOG = LoggerFactory.getLogger(MemoryCommands.class);
  private static final List<String> SWITCH = List.of("on", "off");

  private final MemoryGuard guard;
  private final JobLimits limits;
  private final Supplier<List<String>> exemptRules;

  public MemoryCommands(MemoryGuard guard, JobLimits limits, Supplier<List<String>> exemptRules) {
    this.guard = guard;
    this.limits = limits;
    this.exemptRules = exemptRules;
  }

  public void register(Commands commands) {
    commands.register(
        "setmemguard", invocation -> toggle(invocation, "MemGuard", guard::setEnabled));
    commands.register(
        "setmemlimitauto", invocation -> toggle(invocation, "MemLimitAuto", limits::setAutomatic));
    commands.register("setmemevictpolicy", this::setEviction);
  }

  private static Reply toggle(Invocation invocation, String key, UnaryOperator<Boolean> exchange) {
    String value = choice(invocation, SWITCH);
    return changed(invocation, key, exchange.apply(value.equals("on")) ? "on" : "off", value);
  }

  private Reply setEviction(Invocation invocation) {
    String value =
        choice(
            invocation, Arrays.stream(EvictionPolicy.values()).map(EvictionPolicy::word).toList());
    EvictionPolicy before =
        guard.setEviction(EvictionPolicy.valueOf(value.toUpperCase(Locale.ROOT)));
    return changed(invocation, "MemEvictPolicy", before.word(), value);
  }

  private static String choice(Invocation invocation, List<String> words) {
    String what = "one of " + String.join(", ", words);
    String typed = invocation.argument(what);
    if (!words.contains(typed.toLowerCase(Locale.ROOT))) {
      throw new Refusal(
          ErrorCode.INVALID, invocation.name() + " takes " + what + ", not '" + typed + "'");
    }
    return typed.toLowerCase(Locale.ROOT);
  }

  private static Reply changed(Invocation invocation, String key, String before, String now) {
    LOG.info("{} set {} from {} to {}", invocation.caller(), key, before, now);
    return Reply.headed(key + " was " + before + " and now set to " + now)
        .note(
            "this lasts until the server restarts; to keep it, set [Memory] " + key + " in cls.ini")
        .fact("previous", before)
        .fact("value", now)
        .fact("survivesRestart", false);
  }

  /** The manual's three lines, then ours. */
  public void addInfo(Reply reply) {
    MemoryGuard.Status status = guard.status();
    Watermarks marks = status.marks();
    int sessions = limits.sessions();
    OptionalLong cap = limits.automaticCap(sessions);
    String noCap =
        limits.isAutomatic() ? "none (the node has 0 tokens)" : "none (MemLimitAuto is off)";
    List<String> exempt = exemptRules.get();
    Inventory node = limits.inventory();
    reply
        .line(
            "  Physical Memory: %s used, Defense Status: [%s] (soft %s / hard %s / fatal %s)"
                .formatted(
                    MemoryGuard.percent(status.reading().fraction()),
                    status.defence(),
                    mark(marks.soft()),
                    mark(marks.hard()),
                    mark(marks.fatal())))
        .line(
            "  Per-task Memory Cap: "
                + (cap.isPresent()
                    ? cap.getAsLong() + " MB (by demand with N=" + sessions + ")"
                    : noCap))
        .line("  Memory exempt clients: " + (exempt.isEmpty() ? "none" : String.join(", ", exempt)))
        .line(
            "  Memory budget: %d MB of %d MB, evict policy: %s"
                .formatted(
                    limits.budget().megabytes(),
                    limits.budget().physicalMegabytes(),
                    status.eviction().word()))
        .line(
            "  Threads per task: "
                + node.defaultThreads()
                + " by default, at most "
                + node.cores());

    Map<String, @Nullable Object> memory = new LinkedHashMap<>();
    memory.put("usedMegabytes", status.reading().usedBytes() >> 20);
    memory.put("totalMegabytes", status.reading().totalBytes() >> 20);
    memory.put("defense", status.defence());
    memory.put("soft", marks.soft());
    memory.put("hard", marks.hard());
    memory.put("fatal", marks.fatal());
    memory.put("evictPolicy", status.eviction().word());
    memory.put("physicalMegabytes", limits.budget().physicalMegabytes());
    memory.put("budgetMegabytes", limits.budget().megabytes());
    memory.put("capMegabytes", cap.isPresent() ? cap.getAsLong() : null);
    memory.put("evictions", status.evictions());
    memory.put("sessions", sessions);
    memory.put("exempt", exempt);
    reply
        .fact("memory", memory)
        .fact("cores", node.cores())
        .fact("defaultThreads", node.defaultThreads());
  }

  private static String mark(double fraction) {
    return BigDecimal.valueOf(fraction).movePointRight(2).stripTrailingZeros().toPlainString()
        + "%";
  }
}
