package dev.pilotlight.workloads;

import java.lang.management.ManagementFactory;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.logging.LogManager;
import javax.management.MBeanServer;
import javax.management.MBeanServerBuilder;
import javax.management.MBeanServerDelegate;

/** Does late what application servers do late, once a line tells it that the agent has exported. */
public final class LateConfiguration {
  public static final class OwnLogManager extends LogManager {}

  public static final class OwnBuilder extends MBeanServerBuilder {
    @Override
    public MBeanServer newMBeanServer(
        String domain, MBeanServer outer, MBeanServerDelegate delegate) {
      return super.newMBeanServer("own", outer, delegate);
    }
  }

  private LateConfiguration() {}

  public static void main(String[] arguments) throws Exception {
    while (System.in.available() == 0) {
      Busy.work();
    }
    System.setProperty("java.util.logging.manager", OwnLogManager.class.getName());
    System.setProperty("javax.management.builder.initial", OwnBuilder.class.getName());
    System.setProperty("javax.net.ssl.trustStore", arguments[0]);
    System.setProperty("javax.net.ssl.trustStorePassword", "changeit");
    System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "9");
    Work.truth("commonPool", ForkJoinPool.getCommonPoolParallelism());
    Work.truth("logManager", LogManager.getLogManager().getClass().getSimpleName());
    Work.truth("mbeans", ManagementFactory.getPlatformMBeanServer().getDefaultDomain());
    Work.truth(
        "tls",
        ((HttpURLConnection) URI.create(arguments[1]).toURL().openConnection()).getResponseCode());
    for (String name :
        List.of(
            "okhttp3.OkHttpClient",
            "com.google.protobuf.CodedOutputStream",
            "io.opentelemetry.api.OpenTelemetry")) {
      Work.truth(
          name,
          Class.forName(name)
              .getProtectionDomain()
              .getCodeSource()
              .getLocation()
              .getPath()
              .contains("pilotlight-agent.jar"));
    }
    Work.truth("activeThreads", Thread.activeCount());
  }
}
