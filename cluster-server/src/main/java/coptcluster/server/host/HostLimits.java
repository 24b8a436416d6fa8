package coptcluster.server.host;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** What this process may use: the least that the machine, its cgroups and a batch system allow. */
public record HostLimits(int cores, long memoryMegabytes) {
  /** Set by Slurm, PBS, LSF and Grid Engine, which need not enforce them. */
  private static final List<String> CORE_VARIABLES =
      List.of("SLURM_CPUS_ON_NODE", "NCPUS", "LSB_DJOB_NUMPROC", "NSLOTS");

  /** A part of a core counts as one, as it does for the JVM. */
  HostLimits within(Cgroups cgroups) {
    return new HostLimits(
        (int) Math.min(cores, Math.ceil(cgroups.cpuQuota())),
        Math.min(memoryMegabytes, cgroups.memoryLimitBytes() >> 20));
  }

  /** Narrowed to the batch job whose environment this is, if it is one. */
  HostLimits withinBatchJob(Map<String, String> environment) {
    long allowedCores = cores;
    for (String variable : CORE_VARIABLES) {
      allowedCores = Math.min(allowedCores, positive(environment, variable).orElse(cores));
    }
    long megabytes = positive(environment, "SLURM_MEM_PER_NODE").orElse(memoryMegabytes);
    OptionalLong perCore = positive(environment, "SLURM_MEM_PER_CPU");
    if (perCore.isPresent()) {
      megabytes = perCore.getAsLong() * positive(environment, "SLURM_CPUS_ON_NODE").orElse(cores);
    }
    return new HostLimits((int) allowedCores, Math.min(memoryMegabytes, megabytes));
  }

  private static OptionalLong positive(Map<String, String> environment, String variable) {
    String value = environment.getOrDefault(variable, "");
    return value.matches("[1-9]\\d{0,8}")
        ? OptionalLong.of(Long.parseLong(value))
        : OptionalLong.empty();
  }
}
