package coptcluster.server.memory;

import coptcluster.server.host.HostLimits;
import coptcluster.settings.IniSection;

/**
 * The keys of {@code [Memory]}.
 *
 * @param physicalMegabytes 0 for what the host allows
 */
public record MemorySettings(
    boolean guard,
    Watermarks watermarks,
    EvictionPolicy eviction,
    boolean automaticCap,
    double usableRatio,
    double inflation,
    double overcommit,
    int physicalMegabytes) {
  public static MemorySettings read(IniSection keys) {
    return new MemorySettings(
        keys.flag("MemGuard", true),
        watermarks(keys),
        keys.choice("MemEvictPolicy", EvictionPolicy.LARGEST),
        keys.flag("MemLimitAuto", true),
        keys.number("MemUsableRatio", 0.90, 0.001, 1),
        keys.number("MemInflation", 1.35, 0.1, 100),
        keys.number("MemOvercommit", 1.50, 0.01, 1_000_000),
        keys.integer("MemPhysicalMB", 0, 0, Integer.MAX_VALUE));
  }

  private static Watermarks watermarks(IniSection keys) {
    double soft = keys.number("MemSoft", 0.80, 0, 1);
    double hard = keys.number("MemHard", 0.92, 0, 1);
    double fatal = keys.number("MemFatal", 0.97, 0, 1);
    if (soft > hard || hard > fatal) {
      throw keys.invalid(
          soft > hard ? "MemSoft" : "MemFatal",
          "the watermarks must rise from MemSoft over MemHard to MemFatal, but are %s, %s and %s"
              .formatted(soft, hard, fatal));
    }
    return new Watermarks(soft, hard, fatal);
  }

  public MemoryBudget budget(HostLimits host) {
    return new MemoryBudget(
        physicalMegabytes > 0 ? physicalMegabytes : host.memoryMegabytes(),
        usableRatio,
        inflation,
        overcommit);
  }
}
