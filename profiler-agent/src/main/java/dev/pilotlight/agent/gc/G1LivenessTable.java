package dev.pilotlight.agent.gc;

import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the table of regions that G1 logs after marking. Owned by the window thread. */
final class G1LivenessTable {
  private static final Pattern SPACES = Pattern.compile(" +");
  private static final Pattern SUMMARY =
      Pattern.compile(" (?:next-)?live: (\\d{1,9}[.,]\\d\\d) MB");

  private boolean reading;
  private int liveColumn;
  private long allBytes;
  private long edenBytes;

  /**
   * Takes what follows {@code ###}. At the end of a table that adds up, returns the marked bytes.
   */
  OptionalLong onRow(String row) {
    if (row.startsWith("PHASE")) {
      reading = row.startsWith("PHASE Post-Marking");
      liveColumn = -1;
      allBytes = 0;
      edenBytes = 0;
    } else if (reading && row.startsWith("SUMMARY")) {
      reading = false;
      Matcher summary = SUMMARY.matcher(row);
      if (summary.find()
          && allBytes > 0
          && Math.abs(Double.parseDouble(summary.group(1).replace(',', '.')) - allBytes / 0x1p20)
              < 0.02) {
        // All of eden counts as live there, though none of it was marked.
        return OptionalLong.of(allBytes - edenBytes);
      }
    } else if (reading) {
      addRegion(SPACES.split(row, 0));
    }
    return OptionalLong.empty();
  }

  private void addRegion(String[] cells) {
    if (cells[0].equals("type")) {
      liveColumn = Math.max(List.of(cells).indexOf("live"), List.of(cells).indexOf("next-live"));
    } else if (liveColumn > 1 && cells.length > liveColumn && cells[1].startsWith("0x")) {
      try {
        long bytes = Long.parseLong(cells[liveColumn]);
        allBytes += bytes;
        edenBytes += cells[0].equals("EDEN") ? bytes : 0;
      } catch (NumberFormatException e) {
        reading = false;
      }
    }
  }
}
