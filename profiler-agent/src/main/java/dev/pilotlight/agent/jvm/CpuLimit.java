package dev.pilotlight.agent.jvm;

import java.nio.file.Path;
import java.util.Optional;

/** How many cores our container may use. The JVM's own count rounds a quota up. */
public final class CpuLimit {
  private final Optional<Cgroup> cgroup;

  /** {@code root} is the root of the file system. */
  public CpuLimit(Path root) {
    cgroup = Cgroup.find(root, "cpu", "cpu.cfs_quota_us", "cpu.max");
  }

  /** Read anew each time, since a pod can be resized. Without a quota, the machine's. */
  public double cores() {
    double processors = Runtime.getRuntime().availableProcessors();
    if (cgroup.isEmpty()) {
      return processors;
    }
    Cgroup group = cgroup.get();
    String[] cells =
        group.unified()
            ? group.limit().split(" ", 2)
            : new String[] {group.limit(), group.text("cpu.cfs_period_us")};
    long quota = Cgroup.number(cells[0], 0);
    long period = Cgroup.number(cells[cells.length - 1], 0);
    return quota > 0 && period > 0
        ? Math.min(processors, (double) quota / (double) period)
        : processors;
  }
}
