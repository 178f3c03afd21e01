package dev.pilotlight.exporter.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.HOURS;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import io.opentelemetry.proto.collector.profiles.v1development.ExportProfilesServiceRequest;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.profiles.v1development.Profile;
import io.opentelemetry.proto.profiles.v1development.ProfilesDictionary;
import io.opentelemetry.proto.profiles.v1development.Sample;
import java.util.BitSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Checks a request against the ten rules in docs/profiles.md. A failure names its rule. */
public final class Contract {
  private final ProfilesDictionary tables;
  private final boolean forwarded;
  private final IdentityHashMap<List<?>, BitSet> used = new IdentityHashMap<>();
  private final Set<String> typesAndTimes = new HashSet<>();

  private Contract(ProfilesDictionary tables, boolean forwarded) {
    this.tables = tables;
    this.forwarded = forwarded;
  }

  /** Checks what the agent sends. */
  public static ExportProfilesServiceRequest check(byte[] body, List<String> versionHeaders) {
    rule(10, versionHeaders.equals(List.of("1")), "the version header, once");
    return check(body, false);
  }

  /** Checks what a Collector passes on, which has moved resource strings into the dictionary. */
  public static ExportProfilesServiceRequest checkForwarded(byte[] body) {
    return check(body, true);
  }

  private static ExportProfilesServiceRequest check(byte[] body, boolean forwarded) {
    rule(7, body.length < 4 << 20, "a request under 4 MiB");
    ExportProfilesServiceRequest request;
    try {
      request = ExportProfilesServiceRequest.parseFrom(body);
    } catch (InvalidProtocolBufferException e) {
      throw new AssertionError("rule 10: valid protobuf and UTF-8", e);
    }
    new Contract(request.getDictionary(), forwarded).checkRequest(request);
    return request;
  }

  private void checkRequest(ExportProfilesServiceRequest request) {
    rule(1, request.getResourceProfilesCount() > 0, "no empty envelope");
    for (var resource : request.getResourceProfilesList()) {
      checkResource(resource.getResource().getAttributesList());
      for (var scope : resource.getScopeProfilesList()) {
        // The two attributes of the identity are on the samples as well.
        int shared =
            resource.getResource().getAttributesCount() - 2 + scope.getScope().getAttributesCount();
        scope.getProfilesList().forEach(profile -> checkProfile(profile, shared));
      }
    }
    checkTable("mapping", tables.getMappingTableList());
    checkTable("location", tables.getLocationTableList());
    checkTable("function", tables.getFunctionTableList());
    checkTable("link", tables.getLinkTableList());
    checkTable("string", tables.getStringTableList());
    checkTable("attribute", tables.getAttributeTableList());
    checkTable("stack", tables.getStackTableList());
  }

  private void checkResource(List<KeyValue> attributes) {
    Set<String> keys = new HashSet<>();
    for (KeyValue attribute : attributes) {
      rule(
          5,
          forwarded
              || (attribute.getKeyStrindex() == 0
                  && !attribute.getValue().hasStringValueStrindex()),
          "inline strings");
      rule(
          6,
          attribute.getValue().hasStringValue() || attribute.getValue().hasStringValueStrindex(),
          "only strings in the resource");
      rule(
          6,
          attribute.getValue().getStringValueBytes().size() <= 2048,
          "values of at most 2048 bytes");
      keys.add(attribute.getKey() + string(attribute.getKeyStrindex()));
      string(attribute.getValue().getStringValueStrindex());
    }
    rule(
        6,
        keys.contains("service.instance.id")
            && keys.contains("service.name")
            && !keys.contains("process.command_line"),
        "an identity, and no command line");
  }

  private void checkProfile(Profile profile, int sharedAttributes) {
    String type = string(profile.getSampleType().getTypeStrindex());
    for (String name :
        List.of(
            type,
            string(profile.getSampleType().getUnitStrindex()),
            string(profile.getPeriodType().getTypeStrindex()),
            string(profile.getPeriodType().getUnitStrindex()))) {
      rule(2, name.matches("[^-:]+"), "type names without - or :");
    }
    rule(2, profile.getPeriod() > 0, "a period");
    rule(
        7,
        profile.getSamplesCount() > 0 && profile.getSamplesCount() <= 16_000,
        "1 to 16,000 samples");
    rule(
        7,
        typesAndTimes.add(type + profile.getTimeUnixNano() / 1_000_000),
        "a time of its own for each chunk");
    long ageMillis = System.currentTimeMillis() - profile.getTimeUnixNano() / 1_000_000;
    rule(8, ageMillis > -1_000 && ageMillis < HOURS.toMillis(1), "a start within the past hour");

    Set<Object> symbols = new HashSet<>();
    Set<Sample> identities = new HashSet<>();
    long pprofBytes = 0;
    for (Sample sample : profile.getSamplesList()) {
      rule(
          3,
          sample.getValuesCount() == 1
              && sample.getValues(0) > 0
              && sample.getTimestampsUnixNanoCount() == 0,
          "one positive value");
      rule(1, identities.add(sample.toBuilder().clearValues().build()), "equal samples merged");
      rule(
          6,
          sharedAttributes + sample.getAttributeIndicesCount() <= 21,
          "room for the Collector's attributes");
      pprofBytes +=
          20
              + checkStack(sample.getStackIndex(), symbols)
              + checkAttributes(sample)
              + checkLink(sample.getLinkIndex());
    }
    rule(7, pprofBytes < 2 << 20, "under 2 MiB as pprof");
  }

  /** This and the next two return what their part adds to the profile as pprof. */
  private int checkStack(int index, Set<Object> symbols) {
    List<Integer> locations = entry(tables.getStackTableList(), index).getLocationIndicesList();
    rule(
        4,
        !locations.isEmpty() && locations.size() <= 1000 && !locations.contains(0),
        "1 to 1000 real frames");
    int bytes = 0;
    for (int locationIndex : locations) {
      bytes += CodedOutputStream.computeUInt32SizeNoTag(locationIndex);
      if (symbols.add(locationIndex)) {
        var location = entry(tables.getLocationTableList(), locationIndex);
        rule(
            4,
            location.getMappingIndex() == 0 && location.getLinesCount() > 0,
            "a line and no mapping");
        var function =
            entry(tables.getFunctionTableList(), location.getLines(0).getFunctionIndex());
        String names = string(function.getNameStrindex()) + string(function.getFilenameStrindex());
        rule(4, function.getNameStrindex() != 0, "a named function");
        bytes += 18 + (symbols.add(function) ? 20 + names.getBytes(UTF_8).length : 0);
      }
    }
    return bytes;
  }

  private int checkAttributes(Sample sample) {
    Set<String> keys = new HashSet<>();
    for (int index : sample.getAttributeIndicesList()) {
      var attribute = entry(tables.getAttributeTableList(), index);
      String key = string(attribute.getKeyStrindex());
      rule(1, keys.add(key), "no key twice");
      rule(5, attribute.getValue().hasStringValue(), "inline strings");
      rule(
          6,
          attribute.getValue().getStringValueBytes().size() <= 2048,
          "values of at most 2048 bytes");
      rule(9, !key.matches("(span|trace)[._]id"), "trace context in links only");
    }
    return 10 * keys.size();
  }

  private int checkLink(int index) {
    var link = entry(tables.getLinkTableList(), index);
    rule(
        9,
        index == 0 || (link.getTraceId().size() == 16 && link.getSpanId().size() == 8),
        "ids of 16 and 8 bytes");
    return index == 0 ? 0 : 72;
  }

  private void checkTable(String name, List<?> table) {
    rule(1, !table.isEmpty(), "an entry 0 in the " + name + " table");
    boolean empty =
        table.get(0) instanceof com.google.protobuf.Message zero
            ? zero.getSerializedSize() == 0
            : table.get(0).equals("");
    rule(
        1,
        empty || (forwarded && name.equals("attribute")),
        "an empty entry 0 in the " + name + " table");
    rule(1, new HashSet<>(table).size() == table.size(), "no duplicate " + name);
    BitSet seen = used.getOrDefault(table, new BitSet());
    rule(1, seen.nextClearBit(1) >= table.size(), "no unreferenced " + name);
  }

  private String string(int index) {
    return entry(tables.getStringTableList(), index);
  }

  private <T> T entry(List<T> table, int index) {
    rule(1, index >= 0 && index < table.size(), "indices in range");
    used.computeIfAbsent(table, key -> new BitSet()).set(index);
    return table.get(index);
  }

  private static void rule(int number, boolean holds, String demand) {
    if (!holds) {
      throw new AssertionError("rule " + number + ": " + demand);
    }
  }
}
