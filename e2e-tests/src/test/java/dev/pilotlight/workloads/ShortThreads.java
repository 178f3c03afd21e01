package dev.pilotlight.workloads;

/** 600 threads of 5 ms each, which all end before their first CPU sample. */
public final class ShortThreads {
  private ShortThreads() {}

  public static void main(String[] arguments) throws Exception {
    long start = Work.processCpuNanos();
    for (int i = 0; i < 600; i++) {
      Work.start("short-" + i, () -> Work.burnCpu(5_000_000)).join();
    }
    Work.truth("cpu", Work.processCpuNanos() - start);
  }
}
