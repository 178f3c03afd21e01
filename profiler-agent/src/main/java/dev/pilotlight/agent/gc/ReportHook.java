package dev.pilotlight.agent.gc;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Makes the collectors' beans pass the JVM's reports to the bridge. For a listener, the JDK would
 * first turn each into open data, which is three quarters of a notification's cost.
 *
 * <p>It changes their class only as that loads. If it is loaded already, someone else is likely to
 * listen, so there is nothing to save; and changing it after an attach would deoptimise all code.
 */
final class ReportHook implements ClassFileTransformer {

  private static final String BEAN = "com/sun/management/internal/GarbageCollectorExtImpl";
  private static final String BRIDGE = "dev/pilotlight/bridge/Bridge";
  private static final String FIRST_PARAMETERS =
      "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;";

  private static volatile boolean applied;

  private ReportHook() {}

  /** Call it before asking for the beans. Returns false if it is too late. */
  static boolean install(Instrumentation instrumentation) {
    if (!applied) {
      ReportHook hook = new ReportHook();
      instrumentation.addTransformer(hook, true);
      try {
        Class.forName(BEAN.replace('/', '.'), false, null);
      } catch (ClassNotFoundException anotherJvm) {
        // Listeners work everywhere.
      }
      // Otherwise it stays, in case another agent redefines the class.
      if (!applied) {
        instrumentation.removeTransformer(hook);
      }
    }
    return applied;
  }

  @Override
  public byte @Nullable [] transform(
      Module module,
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      ProtectionDomain domain,
      byte[] classFile) {
    // Another agent may hand back the bytes that we have changed.
    if (!BEAN.equals(name) || new String(classFile, StandardCharsets.ISO_8859_1).contains(BRIDGE)) {
      return null;
    }
    ClassReader reader = new ClassReader(classFile);
    ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
    Methods methods = new Methods(writer);
    reader.accept(methods, 0);
    byte[] changed = writer.toByteArray();
    applied = methods.reports;
    return applied ? changed : null;
  }

  private static final class Methods extends ClassVisitor {
    boolean reports;

    Methods(ClassVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public MethodVisitor visitMethod(
        int access,
        String name,
        String descriptor,
        @Nullable String signature,
        String @Nullable [] exceptions) {
      boolean isReport =
          name.equals("createGCNotification")
              && (access & Opcodes.ACC_STATIC) == 0
              && descriptor.equals(FIRST_PARAMETERS + "Lcom/sun/management/GcInfo;)V");
      reports |= isReport;
      return new MethodVisitor(
          Opcodes.ASM9, super.visitMethod(access, name, descriptor, signature, exceptions)) {
        @Override
        public void visitCode() {
          super.visitCode();
          if (isReport) {
            super.visitVarInsn(Opcodes.LLOAD, 1);
            for (int slot = 3; slot <= 6; slot++) {
              super.visitVarInsn(Opcodes.ALOAD, slot);
            }
            super.visitMethodInsn(
                Opcodes.INVOKESTATIC,
                BRIDGE,
                "collected",
                FIRST_PARAMETERS + "Ljava/lang/Object;)V",
                false);
          }
        }

        @Override
        public void visitMethodInsn(
            int opcode, String owner, String called, String type, boolean isInterface) {
          // The reports must go on when the application removes its last listener.
          if (called.equals("setNotificationEnabled")) {
            super.visitMethodInsn(Opcodes.INVOKESTATIC, BRIDGE, "wantsCollections", "()Z", false);
            super.visitInsn(Opcodes.IOR);
          }
          super.visitMethodInsn(opcode, owner, called, type, isInterface);
        }
      };
    }
  }
}
