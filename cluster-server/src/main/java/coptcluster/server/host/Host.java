package coptcluster.server.host;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import oshi.SystemInfo;
import oshi.hardware.GlobalMemory;
import oshi.software.os.OSProcess;

/** The machine that the daemon runs on. Safe for many threads. */
public final class Host {
  private static final boolean HAS_PROC = Files.exists(Path.of("/proc/self/status"));

  private final Cgroups cgroups = new Cgroups(Path.of("/"));

  private static final class Lazy {
    static final SystemInfo SYSTEM = new SystemInfo();
  }

  /**
   * The daemon's one OSHI. Its first use is slow, so keep that off start-up and the event loops.
   */
  public static SystemInfo system() {
    return Lazy.SYSTEM;
  }

  public HostLimits hostLimits() {
    // From the JDK, which answers far sooner than OSHI's first call.
    long totalBytes =
        ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
    return new HostLimits(Runtime.getRuntime().availableProcessors(), totalBytes >> 20)
        .within(cgroups)
        .withinBatchJob(System.getenv());
  }

  /** Of the cgroup where that has less than the machine, else of the machine. It may block. */
  public MemoryReading memory() {
    MemoryReading machine = machineMemory();
    // Not against the JDK's total: that is the cgroup's limit, which may have been raised since.
    return cgroups
        .memoryUse()
        .filter(unused -> cgroups.memoryLimitBytes() <= machine.totalBytes())
        .orElse(machine);
  }

  private static MemoryReading machineMemory() {
    GlobalMemory memory = system().getHardware().getMemory();
    return new MemoryReading(memory.getTotal() - memory.getAvailable(), memory.getTotal());
  }

  /** The processor's model. On Linux it avoids OSHI, whose first use is slow. */
  public static String processor() {
    if (!HAS_PROC) {
      return system().getHardware().getProcessor().getProcessorIdentifier().getName();
    }
    // An ARM processor has no name there, but a maker and a part.
    return CgroupHierarchy.lines(Path.of("/proc/cpuinfo")).stream()
        .filter(line -> line.matches("(model name|CPU implementer|CPU part)\\s*:.*"))
        .map(line -> line.substring(line.indexOf(':') + 1).strip())
        .distinct()
        .collect(Collectors.joining(" "));
  }

  /** Has Linux kill this process before the daemon, should memory run out in spite of the guard. */
  public static void markExpendable(long pid) {
    try {
      Files.writeString(
          Path.of("/proc/" + pid + "/oom_score_adj"), "1000", StandardOpenOption.WRITE);
    } catch (IOException e) {
      // It is another system, or the process has ended already.
    }
  }

  /** Empty once the process has ended. On Linux it avoids OSHI, which reads far more than this. */
  public static OptionalLong residentBytes(long pid) {
    if (HAS_PROC) {
      return CgroupHierarchy.lines(Path.of("/proc/" + pid + "/status")).stream()
          .filter(line -> line.startsWith("VmRSS:"))
          .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
          .findFirst();
    }
    OSProcess process = system().getOperatingSystem().getProcess((int) pid);
    return process == null ? OptionalLong.empty() : OptionalLong.of(process.getResidentMemory());
  }
}
