package dev.pilotlight.agent.context;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * The calls to the bridge that we add to five classes. None adds a branch, so their frames stay
 * valid.
 */
enum Hooks {
  /** Both set the thread-local context. */
  STORAGE("opentelemetry/context/ThreadLocalContextStorage"),
  SCOPE("opentelemetry/context/ThreadLocalContextStorage$ScopeImpl"),
  SPAN("opentelemetry/sdk/trace/SdkSpan"),
  PROVIDER("opentelemetry/sdk/trace/SdkTracerProvider"),
  VIRTUAL_THREAD("java/lang/VirtualThread");

  private static final List<Hooks> ALL = List.of(values());
  private static final String OBJECT = "java/lang/Object";

  private final String suffix;

  Hooks(String suffix) {
    this.suffix = suffix;
  }

  /** Takes a name with slashes. OpenTelemetry's may be shaded under any prefix. */
  static @Nullable Hooks of(String className) {
    for (int i = 0; i < ALL.size(); i++) {
      if (className.endsWith(ALL.get(i).suffix)) {
        return ALL.get(i);
      }
    }
    return null;
  }

  byte[] addTo(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access,
              String name,
              String descriptor,
              @Nullable String signature,
              String @Nullable [] exceptions) {
            return hook(
                name,
                descriptor,
                super.visitMethod(access, name, descriptor, signature, exceptions));
          }
        },
        0);
    return writer.toByteArray();
  }

  private MethodVisitor hook(String method, String descriptor, MethodVisitor next) {
    return switch (this) {
      case STORAGE, SCOPE -> new Activations(next);
      case SPAN ->
          method.equals("<init>")
              ? new LockAsHolder(next)
              : method.equals("startSpan") ? spanStarts(descriptor, next) : next;
      case PROVIDER ->
          method.equals("<init>")
              ? new Returns(next, code -> callWithThis(code, "providerBuilt"))
              : next;
      // Around the mount, not inside it, where the JVM is between two threads and allows very
      // little.
      case VIRTUAL_THREAD -> method.equals("runContinuation") ? new Mounts(next) : next;
    };
  }

  private static MethodVisitor spanStarts(String descriptor, MethodVisitor next) {
    int slot = 0;
    for (Type parameter : Type.getArgumentTypes(descriptor)) {
      if (parameter.getClassName().endsWith(".api.trace.Span")) {
        int parentSlot = slot;
        return new Returns(
            next,
            code -> {
              code.visitInsn(Opcodes.DUP);
              code.visitVarInsn(Opcodes.ALOAD, parentSlot);
              call(code, "spanStarted", 2);
            });
      }
      slot += parameter.getSize();
    }
    throw new IllegalArgumentException("startSpan takes no parent span");
  }

  private static void callWithThis(MethodVisitor code, String hook) {
    code.visitVarInsn(Opcodes.ALOAD, 0);
    call(code, hook, 1);
  }

  private static void call(MethodVisitor code, String hook, int arguments) {
    code.visitMethodInsn(
        Opcodes.INVOKESTATIC,
        "dev/pilotlight/bridge/Bridge",
        hook,
        "(" + "Ljava/lang/Object;".repeat(arguments) + ")V",
        false);
  }

  private static class Returns extends MethodVisitor {
    private final Consumer<MethodVisitor> beforeReturn;

    Returns(MethodVisitor next, Consumer<MethodVisitor> beforeReturn) {
      super(Opcodes.ASM9, next);
      this.beforeReturn = beforeReturn;
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode == Opcodes.RETURN || opcode == Opcodes.ARETURN) {
        beforeReturn.accept(getDelegate());
      }
      super.visitInsn(opcode);
    }
  }

  private static final class Mounts extends Returns {
    Mounts(MethodVisitor next) {
      super(
          next,
          code -> {
            code.visitInsn(Opcodes.ACONST_NULL);
            call(code, "mounted", 1);
          });
    }

    @Override
    public void visitCode() {
      super.visitCode();
      callWithThis(getDelegate(), "mounted");
    }
  }

  private static final class Activations extends MethodVisitor {
    Activations(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      if (owner.equals("java/lang/ThreadLocal") && (name.equals("set") || name.equals("remove"))) {
        super.visitInsn(name.equals("set") ? Opcodes.DUP : Opcodes.ACONST_NULL);
        call(getDelegate(), "activated", 1);
      }
      super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    }
  }

  /** See {@link SdkSpans}. */
  private static final class LockAsHolder extends MethodVisitor {
    LockAsHolder(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      if (opcode == Opcodes.PUTFIELD
          && name.equals("lock")
          && descriptor.equals("L" + OBJECT + ";")) {
        super.visitInsn(Opcodes.POP);
        super.visitInsn(Opcodes.ICONST_1);
        super.visitTypeInsn(Opcodes.ANEWARRAY, OBJECT);
      }
      super.visitFieldInsn(opcode, owner, name, descriptor);
    }
  }
}
