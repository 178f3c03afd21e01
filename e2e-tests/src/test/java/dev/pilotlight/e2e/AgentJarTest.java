package dev.pilotlight.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pilotlight.harness.Project;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** What the shipped jar holds. */
class AgentJarTest {
  private static final String LOGGER = "dev/pilotlight/agent/logging/Logger";

  @Test
  void showsTheApplicationOnlyTheEntryClassInJava8Bytecode() throws IOException {
    assertThat(entries(".class"))
        .isNotEmpty()
        .allSatisfy(
            (name, bytes) -> {
              assertThat(name).matches("dev/pilotlight/Agent(\\$\\w+)?\\.class");
              assertThat(bytes[7]).isEqualTo((byte) 52);
            });
  }

  @Test
  void ourLoggerHasEveryMethodThatTheLibrariesCall() throws IOException {
    Set<String> called = new TreeSet<>();
    Set<String> declared = new TreeSet<>();
    entries(".class.data")
        .forEach(
            (file, bytes) -> {
              if (file.contains("/android/")) {
                return;
              }
              new ClassReader(bytes)
                  .accept(
                      new ClassVisitor(Opcodes.ASM9) {
                        @Override
                        public MethodVisitor visitMethod(
                            int access,
                            String name,
                            String descriptor,
                            String signature,
                            String[] exceptions) {
                          if (file.contains(LOGGER)) {
                            declared.add(name + descriptor);
                          }
                          return new MethodVisitor(Opcodes.ASM9) {
                            @Override
                            public void visitMethodInsn(
                                int opcode,
                                String owner,
                                String callee,
                                String calleeDescriptor,
                                boolean isInterface) {
                              assertThat(owner).as(file).doesNotStartWith("java/util/logging");
                              if (owner.equals(LOGGER)) {
                                called.add(callee + calleeDescriptor);
                              }
                            }
                          };
                        }
                      },
                      0);
            });
    assertThat(called).hasSizeGreaterThan(3).isSubsetOf(declared);
  }

  private static Map<String, byte[]> entries(String suffix) throws IOException {
    Map<String, byte[]> entries = new TreeMap<>();
    try (ZipFile jar = new ZipFile(Project.AGENT.toFile())) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().endsWith(suffix)) {
          entries.put(entry.getName(), jar.getInputStream(entry).readAllBytes());
        }
      }
    }
    return entries;
  }
}
