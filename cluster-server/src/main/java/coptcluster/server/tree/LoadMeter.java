package coptcluster.server.tree;

import coptcluster.server.host.Host;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.Measures;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import oshi.hardware.CentralProcessor;
import oshi.hardware.HWDiskStore;
import oshi.hardware.HardwareAbstractionLayer;
import oshi.hardware.NetworkIF;
import oshi.software.os.OperatingSystem;

/** Measures the machine through OSHI. Each load is the mean since the call before. It blocks. */
final class LoadMeter {
  /** For hardware that does not tell, as in most virtual machines. */
  private static final double USUAL_HERTZ = 2.5e9;

  private static final double USUAL_BITS_PER_SECOND = 1e9;

  private final Host host;
  private final CentralProcessor processor;
  private final List<HWDiskStore> disks;
  private final List<NetworkIF> interfaces;
  private final long affinity;
  private long[][] ticks;
  private long[] diskMillis;
  private long[] networkBytes;
  private long sampledNanos = System.nanoTime();

  LoadMeter(Host host) {
    this.host = host;
    HardwareAbstractionLayer hardware = Host.system().getHardware();
    OperatingSystem system = Host.system().getOperatingSystem();
    processor = hardware.getProcessor();
    disks = hardware.getDiskStores();
    interfaces = hardware.getNetworkIFs(false);
    affinity = system.getCurrentProcess().getAffinityMask();
    ticks = processor.getProcessorCpuLoadTicks();
    diskMillis = diskMillis();
    networkBytes = networkBytes();
  }

  /** No system tells a disk's speed, so each node's disk counts the same. */
  Measures capacity(Inventory inventory) {
    double hertz = processor.getMaxFreq() > 0 ? processor.getMaxFreq() : USUAL_HERTZ;
    return new Measures(
        inventory.cores() * hertz,
        host.hostLimits().memoryMegabytes(),
        inventory.tokens(),
        1,
        interfaces.stream()
            .mapToDouble(LoadMeter::bitsPerSecond)
            .max()
            .orElse(USUAL_BITS_PER_SECOND));
  }

  /** The busiest disk and the busiest interface stand for all. */
  Measures load() {
    long now = System.nanoTime();
    double seconds = Math.max(0.1, (now - sampledNanos) / 1e9);
    long[] diskBefore = diskMillis;
    long[] networkBefore = networkBytes;
    disks.forEach(HWDiskStore::updateAttributes);
    interfaces.forEach(NetworkIF::updateAttributes);
    diskMillis = diskMillis();
    networkBytes = networkBytes();
    sampledNanos = now;

    return new Measures(
        cpu(),
        host.memory().fraction(),
        0,
        busiest(disks.size(), disk -> (diskMillis[disk] - diskBefore[disk]) / (1000 * seconds)),
        busiest(
            interfaces.size(),
            link ->
                8
                    * (networkBytes[link] - networkBefore[link])
                    / seconds
                    / bitsPerSecond(interfaces.get(link))));
  }

  /** Over the processors that this daemon may use: the rest of a shared host is not its concern. */
  private double cpu() {
    double[] loads = processor.getProcessorCpuLoadBetweenTicks(ticks);
    ticks = processor.getProcessorCpuLoadTicks();
    // The mask has 64 bits, and is 0 where the system has none.
    boolean masked = affinity != 0 && loads.length <= Long.SIZE;
    return IntStream.range(0, loads.length)
        .filter(cpu -> !masked || (affinity >>> cpu & 1) != 0)
        .mapToDouble(cpu -> loads[cpu])
        .average()
        .orElse(0);
  }

  private long[] diskMillis() {
    return disks.stream().mapToLong(HWDiskStore::getTransferTime).toArray();
  }

  private long[] networkBytes() {
    return interfaces.stream()
        .mapToLong(link -> link.getBytesRecv() + link.getBytesSent())
        .toArray();
  }

  private static double bitsPerSecond(NetworkIF link) {
    return link.getSpeed() > 0 ? link.getSpeed() : USUAL_BITS_PER_SECOND;
  }

  private static double busiest(int count, IntToDoubleFunction load) {
    return Math.max(0, Math.min(1, IntStream.range(0, count).mapToDouble(load).max().orElse(0)));
  }
}
