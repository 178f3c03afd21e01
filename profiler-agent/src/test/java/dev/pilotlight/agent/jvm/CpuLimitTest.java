package dev.pilotlight.agent.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CpuLimitTest {
  @TempDir Path root;

  private void write(String file, String text) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    Files.writeString(root.resolve(file), text + "\n");
  }

  @Test
  void followsAVersion2QuotaAsItChanges() throws IOException {
    write("proc/self/cgroup", "0::/pod");
    write("sys/fs/cgroup/pod/cpu.max", "50000 100000");
    CpuLimit limit = new CpuLimit(root);
    assertThat(limit.cores()).isEqualTo(0.5);
    write("sys/fs/cgroup/pod/cpu.max", "max 100000");
    assertThat(limit.cores()).isEqualTo(Runtime.getRuntime().availableProcessors());
  }

  @Test
  void readsAVersion1QuotaThatIsMountedAtTheTop() throws IOException {
    write("proc/self/cgroup", "5:cpuset:/pod\n4:cpu,cpuacct:/pod\n0::/");
    write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "75000");
    write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
    assertThat(new CpuLimit(root).cores()).isEqualTo(0.75);
    write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1");
    assertThat(new CpuLimit(root).cores()).isEqualTo(Runtime.getRuntime().availableProcessors());
  }
}
