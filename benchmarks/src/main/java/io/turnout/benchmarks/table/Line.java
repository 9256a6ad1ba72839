package io.turnout.benchmarks.table;

import java.util.List;

/**
 * One piece of work, done by Turnout and by its peers.
 *
 * @param target the ratio to reach against the best of the peers, or 0
 */
public record Line(String work, Figure turnout, List<Peer> peers, double target) {
    /**
     * A peer's part of a line.
     *
     * @param target the ratio to reach against this peer, or 0
     */
    public record Peer(String name, Figure figure, double target) {}

    boolean failed() {
        return turnout == Figure.Missing.FAILED || peers.stream().anyMatch(p -> p.figure() == Figure.Missing.FAILED);
    }
}
