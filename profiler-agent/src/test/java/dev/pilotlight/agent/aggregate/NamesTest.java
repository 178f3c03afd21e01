package dev.pilotlight.agent.aggregate;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {
  @ParameterizedTest
  @CsvSource({
    "com/acme/Cart$$Lambda$14.0x0000000800c03000, com.acme.Cart$$Lambda",
    "com.acme.Cart$$Lambda/0x00007f3c, com.acme.Cart$$Lambda",
    "jdk/proxy2/$Proxy71, jdk.proxy.$Proxy",
    "java/lang/invoke/LambdaForm$MH.0x0000000800c0c400, java.lang.invoke.LambdaForm$MH",
    "jdk/internal/reflect/GeneratedMethodAccessor12, jdk.internal.reflect.GeneratedMethodAccessor",
    "a/B$$EnhancerBySpringCGLIB$$5f3a9c1d, a.B$$EnhancerBySpringCGLIB",
    "a/B$HibernateProxy$Zk3jX9aQ, a.B$HibernateProxy",
    "a/Outer$1, a.Outer$1",
    "[[I, int[][]",
    "[Ljava/lang/String;, java.lang.String[]"
  })
  void classNamesAreTheSameInEveryRun(String raw, String stable) {
    assertThat(StableNames.ofClass(raw)).isEqualTo(stable);
  }

  @ParameterizedTest
  @CsvSource({
    "pool-3-thread-17, pool-N-thread",
    "http-nio-8080-exec-4, http-nio-N-exec",
    "C2 CompilerThread0, C2 CompilerThread",
    "GC Thread#11, GC Thread",
    "job-0b7e51f2-8d3c-4c55-9a43-3a5f0e6d2c11, job",
    "main, main",
    "'', unnamed"
  })
  void threadsAreNamedByPool(String thread, String pool) {
    assertThat(ThreadPools.poolOf(thread)).isEqualTo(pool);
  }

  @Test
  void aValueGivesUpItsPlaceAfterAnHour() {
    BoundedValues values = new BoundedValues(1);
    assertThat(values.admits("a", 0)).isTrue();
    assertThat(values.admits("b", MINUTES.toNanos(59))).isFalse();
    assertThat(values.admits("b", MINUTES.toNanos(61))).isTrue();
  }
}
