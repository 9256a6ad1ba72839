package io.turnout.journal;

import java.util.List;

/**
 * What a check of a whole journal found.
 *
 * @param events how many events are intact
 * @param records how many records of queues, cursors and users are intact
 */
public record Verification(long events, long records, long bytes, List<Damage> damage) {
    public boolean isIntact() {
        return damage.isEmpty();
    }
}
