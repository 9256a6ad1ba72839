package io.turnout.benchmarks.table;

import java.util.List;

/**
 * One piece of work, done by Turnout and by its peers.
 *
 * @param target the ratio to reach against the best of the peers, or 0
 * @param allocates whether Turnout allocates by design in this work
 */
public record Line(String work, Figure turnout, List<Peer> peers, double target, boolean allocates) {
    private static final double MOST_BYTES_PER_EVENT = 0.01;

    /**
     * A peer's part of a line.
     *
     * @param target the ratio to reach against this peer, or 0
     */
    public record Peer(String name, Figure figure, double target) {}

    boolean allocatedTooMuch() {
        return !allocates && turnout instanceof Figure.Score score && score.bytesPerEvent() > MOST_BYTES_PER_EVENT;
    }

    boolean failed() {
        return turnout == Figure.Missing.FAILED || peers.stream().anyMatch(p -> p.figure() == Figure.Missing.FAILED);
    }
}
