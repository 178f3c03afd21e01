package dev.pilotlight.agent.hotspot;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import jdk.internal.misc.Unsafe;

/** HotSpot's description of its own data structures, which it publishes for debuggers. */
final class VmStructs {
  static final Unsafe MEMORY = Unsafe.getUnsafe();

  private final Method findSymbol;

  /** Offsets of fields, addresses of static fields, sizes of types, and values of constants. */
  private final Map<String, Long> values = new HashMap<>();

  VmStructs() throws ReflectiveOperationException {
    findSymbol =
        Stream.of(ClassLoader.class.getDeclaredMethods())
            .filter(method -> method.getName().equals("findNative"))
            .findFirst()
            .orElseThrow(NoSuchMethodException::new);
    findSymbol.setAccessible(true);
    long name = symbol("gHotSpotVMStructEntryFieldNameOffset");
    long isStatic = symbol("gHotSpotVMStructEntryIsStaticOffset");
    long offset = symbol("gHotSpotVMStructEntryOffsetOffset");
    long address = symbol("gHotSpotVMStructEntryAddressOffset");
    forEach(
        "Struct",
        "TypeName",
        (type, entry) ->
            values.put(
                type + "::" + string(MEMORY.getLong(entry + name)),
                MEMORY.getLong(entry + (MEMORY.getInt(entry + isStatic) == 0 ? offset : address))));
    long size = symbol("gHotSpotVMTypeEntrySizeOffset");
    forEach(
        "Type",
        "TypeName",
        (type, entry) -> values.put("sizeof " + type, MEMORY.getLong(entry + size)));
    long value = symbol("gHotSpotVMIntConstantEntryValueOffset");
    forEach(
        "IntConstant",
        "Name",
        (constant, entry) -> values.put(constant, (long) MEMORY.getInt(entry + value)));
  }

  private void forEach(String table, String key, ObjLongConsumer<String> action)
      throws ReflectiveOperationException {
    long keyOffset = symbol("gHotSpotVM" + table + "Entry" + key + "Offset");
    long stride = symbol("gHotSpotVM" + table + "EntryArrayStride");
    for (long entry = symbol("gHotSpotVM" + table + "s");
        MEMORY.getLong(entry + keyOffset) != 0;
        entry += stride) {
      action.accept(string(MEMORY.getLong(entry + keyOffset)), entry);
    }
  }

  /** The value of one of the JVM's exported variables. */
  private long symbol(String name) throws ReflectiveOperationException {
    long address =
        (Long)
            (findSymbol.getParameterCount() == 2
                ? findSymbol.invoke(null, null, name)
                : findSymbol.invoke(null, null, VmStructs.class, name, name));
    if (address == 0) {
      throw new NoSuchFieldException(name);
    }
    return MEMORY.getLong(address);
  }

  boolean has(String name) {
    return values.containsKey(name);
  }

  /** The first of the names that this JVM has. */
  long get(String... names) {
    return Stream.of(names)
        .map(values::get)
        .filter(Objects::nonNull)
        .findFirst()
        .orElseThrow(() -> new NoSuchElementException(names[0]));
  }

  private static String string(long address) {
    StringBuilder text = new StringBuilder();
    for (long next = address; MEMORY.getByte(next) != 0; next++) {
      text.append((char) MEMORY.getByte(next));
    }
    return text.toString();
  }
}
