package io.turnout.journal.internal.store;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The latest stretches of sequences that an engine may have given out without the journal hearing of them: the tail
 * that a crash dropped, or what was published after the journal closed.
 *
 * @param knownFrom the sequence from which the list is complete
 */
public record Gaps(long knownFrom, List<Gap> latest) {
    /** After a crash, sequences go on from a multiple of this. */
    public static final long STEP = 100_000_000;

    static final Gaps NONE = new Gaps(0, List.of());
    private static final int MOST = 8;

    /** The sequences from {@code first} up to {@code next}, at which a later writer went on. */
    public record Gap(long first, long next) {
        @Override
        public String toString() {
            return "any events from sequence " + first + " on were dropped by a crash, or published after the journal"
                    + " had closed, and it goes on at " + next;
        }
    }

    static Gaps read(ByteBuffer in) {
        long knownFrom = in.getLong();
        List<Gap> latest = new ArrayList<>();
        for (int i = 0; i < MOST; i++) {
            Gap gap = new Gap(in.getLong(), in.getLong());
            if (gap.first < gap.next) {
                latest.add(gap);
            }
        }
        return new Gaps(knownFrom, List.copyOf(latest));
    }

    /** Returns the gap that this sequence lies in. A gap's last is none: it stands for where the next writer began. */
    public @Nullable Gap holding(long sequence) {
        for (int i = 0; i < latest.size(); i++) {
            Gap gap = latest.get(i);
            if (sequence >= gap.first && sequence + 1 < gap.next) {
                return gap;
            }
        }
        return null;
    }

    Gaps and(Gap gap) {
        List<Gap> all = new ArrayList<>(latest);
        all.add(gap);
        return all.size() <= MOST
                ? new Gaps(knownFrom, List.copyOf(all))
                : new Gaps(all.get(0).next, List.copyOf(all.subList(1, all.size())));
    }

    void write(ByteBuffer out) {
        out.putLong(knownFrom);
        for (int i = 0; i < MOST; i++) {
            out.putLong(i < latest.size() ? latest.get(i).first : 0);
            out.putLong(i < latest.size() ? latest.get(i).next : 0);
        }
    }
}
