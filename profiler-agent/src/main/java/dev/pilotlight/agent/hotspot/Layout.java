package dev.pilotlight.agent.hotspot;

import static dev.pilotlight.agent.hotspot.VmStructs.MEMORY;
import static java.util.Objects.requireNonNull;

import java.util.NoSuchElementException;
import java.util.stream.IntStream;

/** Where things are in this JVM. They are static and final so that the compiler folds them. */
final class Layout {
  private static final VmStructs VM = read();

  static final long WORD = 8;

  static final long THREAD_ADDRESS = MEMORY.objectFieldOffset(Thread.class, "eetop");
  static final long THREAD_ANCHOR = VM.get("JavaThread::_anchor");
  static final long THREAD_STACK_BASE = VM.get("JavaThread::_stack_base");
  static final long ANCHOR_SP = VM.get("JavaFrameAnchor::_last_Java_sp");
  static final long ANCHOR_PC = VM.get("JavaFrameAnchor::_last_Java_pc");
  static final long ANCHOR_FP = VM.get("JavaFrameAnchor::_last_Java_fp");

  // Relative to the frame pointer, on x86-64. HotSpot publishes only some of them.
  static final long FRAME_RETURN_ADDRESS = WORD;
  static final long FRAME_SENDER_SP = WORD * VM.get("frame::interpreter_frame_sender_sp_offset");
  static final long FRAME_METHOD = -3 * WORD;
  static final long FRAME_LOCALS = -7 * WORD;
  static final long FRAME_BYTECODE = -8 * WORD;
  static final long FRAME_CALL_WRAPPER = WORD * VM.get("frame::entry_frame_call_wrapper_offset");
  static final long CALL_WRAPPER_ANCHOR = VM.get("JavaCallWrapper::_anchor");
  static final long CALL_STUB_RETURN =
      MEMORY.getLong(VM.get("StubRoutines::_call_stub_return_address"));

  private static final long INTERPRETER = MEMORY.getLong(VM.get("AbstractInterpreter::_code"));
  static final long INTERPRETER_START =
      MEMORY.getLong(INTERPRETER + VM.get("StubQueue::_stub_buffer"));
  static final long INTERPRETER_END =
      INTERPRETER_START + MEMORY.getInt(INTERPRETER + VM.get("StubQueue::_buffer_limit"));

  static final long CODE_HEAPS = MEMORY.getLong(VM.get("CodeCache::_heaps"));
  static final long LIST_LENGTH = VM.get("GrowableArrayBase::_len");
  static final long LIST_DATA = VM.get("GrowableArray<int>::_data");
  static final long HEAP_LOW = VM.get("CodeHeap::_memory") + VM.get("VirtualSpace::_low");
  static final long HEAP_HIGH = VM.get("CodeHeap::_memory") + VM.get("VirtualSpace::_high");
  static final long HEAP_SEGMENT_MAP = VM.get("CodeHeap::_segmap") + VM.get("VirtualSpace::_low");
  static final long HEAP_SEGMENT_SHIFT = VM.get("CodeHeap::_log2_segment_size");
  static final long BLOCK_SIZE = VM.get("sizeof HeapBlock");

  static final long BLOB_NAME = VM.get("CodeBlob::_name");
  static final long BLOB_FRAME_WORDS = VM.get("CodeBlob::_frame_size");
  static final long NMETHOD_METHOD = VM.get("nmethod::_method", "CompiledMethod::_method");
  static final long NMETHOD_STUBS = VM.get("nmethod::_stub_offset");
  static final long NMETHOD_ID = VM.get("nmethod::_compile_id");

  static final long METHOD_CONST = VM.get("Method::_constMethod");
  static final long METHOD_CODE = VM.get("Method::_code");
  static final long CONST_POOL = VM.get("ConstMethod::_constants");
  static final long POOL_HOLDER = VM.get("ConstantPool::_pool_holder");
  static final long CLASS_POOL = VM.get("InstanceKlass::_constants");

  /** After JDK 17 the flag moved, and its value is not published: the self-check confirms it. */
  private static final boolean FLAGS_IN_METHOD = VM.has("Method::_hidden");

  private static final long FLAGS =
      VM.get(FLAGS_IN_METHOD ? "Method::_flags" : "ConstMethod::_flags._flags");
  private static final long HIDDEN = FLAGS_IN_METHOD ? VM.get("Method::_hidden") : 1 << 12;

  private Layout() {}

  private static VmStructs read() {
    try {
      return new VmStructs();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Whether stack traces leave the method out. */
  static boolean isHidden(long method) {
    return (MEMORY.getChar(
                (FLAGS_IN_METHOD ? method : MEMORY.getLong(method + METHOD_CONST)) + FLAGS)
            & HIDDEN)
        != 0;
  }

  static Class<?> jdkClass(String name) {
    return requireNonNull(Class.forName(Object.class.getModule(), name));
  }

  /** The low bits of the layout helper are flags. */
  static long instanceBytes(Class<?> type) {
    return MEMORY.getInt(klassOf(type) + VM.get("Klass::_layout_helper")) & -WORD;
  }

  private static long klassOf(Class<?> type) {
    return MEMORY.getLong(type, (long) MEMORY.getInt(VM.get("java_lang_Class::_klass_offset")));
  }

  /** The address of the first method of that name. */
  static long method(Class<?> type, String name) {
    long klass = klassOf(type);
    long methods = MEMORY.getLong(klass + VM.get("InstanceKlass::_methods"));
    for (int i = 0; i < MEMORY.getInt(methods); i++) {
      long method = MEMORY.getLong(methods + VM.get("Array<Method*>::_data") + i * WORD);
      long constant = MEMORY.getLong(method + METHOD_CONST);
      long symbol =
          MEMORY.getLong(
              MEMORY.getLong(constant + CONST_POOL)
                  + VM.get("sizeof ConstantPool")
                  + WORD * MEMORY.getChar(constant + VM.get("ConstMethod::_name_index")));
      long body = symbol + VM.get("Symbol::_body");
      if (MEMORY.getChar(symbol + VM.get("Symbol::_length")) == name.length()
          && IntStream.range(0, name.length())
              .allMatch(at -> MEMORY.getByte(body + at) == name.charAt(at))) {
        return method;
      }
    }
    throw new NoSuchElementException(name);
  }
}
