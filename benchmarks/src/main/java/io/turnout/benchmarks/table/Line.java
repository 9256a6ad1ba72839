package io.turnout.benchmarks.table;

import static java.util.Comparator.comparingDouble;

import io.turnout.benchmarks.table.Figure.Score;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One piece of work, done by Turnout and by its peers.
 *
 * @param work an area, a colon and a name
 * @param target the ratio to reach against the best of the peers, or 0
 * @param allocates whether Turnout allocates by design in this work
 * @param limit what Turnout's figure must stay under, in its own unit, or 0
 */
public record Line(String work, Figure turnout, List<Peer> peers, double target, boolean allocates, double limit) {
    private static final double MOST_BYTES_PER_EVENT = 0.01;

    /**
     * A peer's part of a line.
     *
     * @param target the ratio to reach against this peer, or 0
     */
    public record Peer(String name, Figure figure, double target) {}

    /** How Turnout did against one peer. The ratio is NaN if either has no figure. */
    record Standing(Peer peer, double ratio, double target) {
        boolean isMiss() {
            return ratio < target;
        }
    }

    /** Makes a line whose only targets are ratios. */
    public Line(String work, Figure turnout, List<Peer> peers, double target, boolean allocates) {
        this(work, turnout, peers, target, allocates, 0);
    }

    String area() {
        return work.substring(0, work.indexOf(": "));
    }

    String name() {
        String name = work.substring(work.indexOf(": ") + 2);
        return Character.toUpperCase(name.charAt(0)) + name.substring(1);
    }

    /** The best peer comes first. */
    List<Standing> standings() {
        List<Standing> standings = new ArrayList<>();
        for (Peer peer : peers.stream().sorted(comparingDouble(this::ratioTo)).toList()) { // NaN sorts last
            standings.add(new Standing(peer, ratioTo(peer), Math.max(peer.target(), standings.isEmpty() ? target : 0)));
        }
        return standings;
    }

    boolean allocatedTooMuch() {
        return !allocates && turnout instanceof Score score && score.bytesPerEvent() > MOST_BYTES_PER_EVENT;
    }

    boolean isOverLimit() {
        return limit > 0 && turnout instanceof Score score && score.value() >= limit;
    }

    boolean missed() {
        return allocatedTooMuch() || isOverLimit() || standings().stream().anyMatch(Standing::isMiss);
    }

    public boolean failed() {
        return Stream.concat(Stream.of(turnout), peers.stream().map(Peer::figure))
                .anyMatch(figure -> figure instanceof Figure.Missing missing && missing.isFailure());
    }

    private double ratioTo(Peer peer) {
        double ratio = turnout instanceof Score ours && peer.figure() instanceof Score theirs
                ? ours.ratioTo(theirs)
                : Double.NaN;
        return Double.isFinite(ratio) ? ratio : Double.NaN;
    }
}
