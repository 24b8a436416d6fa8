package coptcluster.server.worker;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.run.MemoryUse;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class WorkerMeterTest {
  private final List<MemoryUse> heard = new ArrayList<>();
  private long residentMegabytes = 50;
  private int readings;
  private final WorkerMeter meter =
      new WorkerMeter(
          () -> {
            readings++;
            return OptionalLong.of(residentMegabytes << 20);
          },
          2);

  private void sampleAt(long megabytes) {
    residentMegabytes = megabytes;
    meter.sample();
  }

  @Test
  void aJobIsChargedItsOwnGrowthOverTheInflation() {
    meter.measureIdle();
    meter.begin(heard::add);
    sampleAt(250);
    sampleAt(150);
    meter.end();
    sampleAt(90);
    meter.begin(heard::add);
    sampleAt(100);

    assertThat(heard)
        .containsExactly(new MemoryUse(100, 100), new MemoryUse(50, 100), new MemoryUse(5, 5));
  }

  @Test
  void whatAWorkerLoadsInAPauseIsChargedToNoJob() {
    meter.measureIdle();
    List.of(50, 60, 70).forEach(this::sampleAt);
    meter.begin(heard::add);
    sampleAt(80);

    assertThat(heard).containsExactly(new MemoryUse(5, 5));
  }

  @Test
  void shortJobsAndAnIdleWorkerCostOneReadingInAll() {
    for (int job = 0; job < 100; job++) {
      meter.begin(heard::add);
      meter.end();
    }
    sampleAt(50);
    sampleAt(50);

    assertThat(readings).isOne();
  }
}
