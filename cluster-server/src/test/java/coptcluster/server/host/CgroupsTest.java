package coptcluster.server.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CgroupsTest {
  private static final long MB = 1 << 20;
  private static final String V1_UNLIMITED = "9223372036854771712";
  private static final String V2_MOUNT =
      "35 24 0:30 / /sys/fs/cgroup rw,nosuid shared:9 - cgroup2 cgroup2 rw,nsdelegate";
  private static final HostLimits MACHINE = new HostLimits(16, 65_536);

  @TempDir Path root;

  private void write(String file, Object... lines) throws IOException {
    Path path = root.resolve(file);
    Files.createDirectories(path.getParent());
    Files.write(path, Arrays.stream(lines).map(Object::toString).toList());
  }

  private void version2(String cgroup, Object limit, long used, long cache) throws IOException {
    String level = "sys/fs/cgroup/" + cgroup + "/";
    write(level + "memory.max", limit);
    write(level + "memory.high", "max");
    write(level + "memory.current", (used + cache) * MB);
    write(
        level + "memory.stat",
        "anon " + (used - 10) * MB,
        "file " + (cache + 8) * MB,
        "shmem " + 10 * MB,
        "inactive_file " + (cache - 52) * MB,
        "active_file " + 50 * MB,
        "slab_reclaimable " + 2 * MB);
  }

  private void version1(String level, Object limit, Object inherited, long used, long cache)
      throws IOException {
    write(level + "/memory.limit_in_bytes", limit);
    write(level + "/memory.usage_in_bytes", (used + cache) * MB);
    write(
        level + "/memory.stat",
        "inactive_file 4096",
        "hierarchical_memory_limit " + inherited,
        "total_inactive_file " + (cache - 50) * MB,
        "total_active_file " + 50 * MB);
  }

  @Test
  void version2TakesTheTightestLevelAndLeavesOutTheCache() throws IOException {
    write("proc/self/cgroup", "0::/system.slice/copt.service");
    write("proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw", V2_MOUNT);
    version2("system.slice/copt.service", "max", 100, 300);
    version2("system.slice", 2048 * MB, 512, 1500);
    write("sys/fs/cgroup/system.slice/copt.service/cpu.max", "max 100000");
    write("sys/fs/cgroup/system.slice/cpu.max", "250000 100000");

    Cgroups cgroups = new Cgroups(root);
    assertThat(cgroups.memoryUse()).contains(new MemoryReading(512 * MB, 2048 * MB));
    assertThat(cgroups.cpuQuota()).isEqualTo(2.5);
    assertThat(MACHINE.within(cgroups)).isEqualTo(new HostLimits(3, 2048));

    write("sys/fs/cgroup/system.slice/copt.service/memory.high", 1024 * MB);
    assertThat(cgroups.memoryLimitBytes()).isEqualTo(1024 * MB);
    assertThat(cgroups.memoryUse())
        .as("the parent is fuller")
        .contains(new MemoryReading(512 * MB, 2048 * MB));
  }

  @Test
  void version2InAContainerWithItsOwnNamespace() throws IOException {
    write("proc/self/cgroup", "0::/");
    write("proc/self/mountinfo", V2_MOUNT);
    version2(".", 512 * MB, 128, 380);
    write("sys/fs/cgroup/cpu.max", "50000 100000");

    assertThat(new Cgroups(root).memoryUse()).contains(new MemoryReading(128 * MB, 512 * MB));
    assertThat(MACHINE.within(new Cgroups(root))).isEqualTo(new HostLimits(1, 512));
  }

  @Test
  void version1BesideAnEmptyVersion2() throws IOException {
    write(
        "proc/self/cgroup",
        "5:cpuset:/",
        "4:memory:/slurm/job_7",
        "2:cpu,cpuacct:/slurm/job_7",
        "0::/");
    write(
        "proc/self/mountinfo",
        "36 27 0:32 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw",
        "37 27 0:33 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset",
        "38 27 0:34 / /sys/fs/cgroup/cpu,cpuacct rw shared:4 - cgroup cgroup rw,cpu,cpuacct",
        "39 27 0:35 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory");
    version1("sys/fs/cgroup/memory", V1_UNLIMITED, V1_UNLIMITED, 60_000, 100);
    version1("sys/fs/cgroup/memory/slurm", 4096 * MB, 4096 * MB, 3000, 1000);
    version1("sys/fs/cgroup/memory/slurm/job_7", V1_UNLIMITED, 4096 * MB, 200, 100);
    write("sys/fs/cgroup/cpu,cpuacct/slurm/job_7/cpu.cfs_quota_us", -1);
    write("sys/fs/cgroup/cpu,cpuacct/slurm/job_7/cpu.cfs_period_us", 100_000);
    write("sys/fs/cgroup/cpu,cpuacct/slurm/cpu.cfs_quota_us", 200_000);
    write("sys/fs/cgroup/cpu,cpuacct/slurm/cpu.cfs_period_us", 50_000);

    assertThat(new Cgroups(root).memoryUse()).contains(new MemoryReading(3000 * MB, 4096 * MB));
    assertThat(MACHINE.within(new Cgroups(root))).isEqualTo(new HostLimits(4, 4096));
  }

  @Test
  void version1InAContainerThatCannotSeeItsLimitedParent() throws IOException {
    write("proc/self/cgroup", "4:memory:/pods/a\\x2db");
    write(
        "proc/self/mountinfo",
        "39 27 0:35 /pods/a\\134x2db /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory");
    version1("sys/fs/cgroup/memory", V1_UNLIMITED, 1024 * MB, 256, 700);

    assertThat(new Cgroups(root).memoryUse()).contains(new MemoryReading(256 * MB, 1024 * MB));
    assertThat(MACHINE.within(new Cgroups(root))).isEqualTo(new HostLimits(16, 1024));
  }

  @Test
  void withoutCgroupsOrLimitsTheMachineCounts() throws IOException {
    assertThat(MACHINE.within(new Cgroups(root))).isEqualTo(MACHINE);

    write("proc/self/cgroup", "0::/user.slice");
    write("proc/self/mountinfo", V2_MOUNT);
    version2("user.slice", "max", 100, 100);
    assertThat(MACHINE.within(new Cgroups(root))).isEqualTo(MACHINE);
    assertThat(new Cgroups(root).memoryUse()).isEmpty();
  }

  @Test
  void aBatchJobNarrowsTheLimitsButNeverWidensThem() {
    assertThat(
            MACHINE.withinBatchJob(Map.of("SLURM_CPUS_ON_NODE", "4", "SLURM_MEM_PER_CPU", "500")))
        .isEqualTo(new HostLimits(4, 2000));
    assertThat(MACHINE.withinBatchJob(Map.of("NCPUS", "2", "SLURM_MEM_PER_NODE", "8000")))
        .isEqualTo(new HostLimits(2, 8000));
    assertThat(
            MACHINE.withinBatchJob(Map.of("NSLOTS", "64", "NCPUS", "", "SLURM_MEM_PER_NODE", "0")))
        .isEqualTo(MACHINE);
  }
}
