package io.turnout.stress.fuzz;

import java.util.List;

/** The plainest matcher there is, against which the fast ones are checked. */
public final class Wildcards {
    private Wildcards() {}

    /** Tells whether the items fit a pattern, in which {@code one} is any item and {@code many} is any run of them. */
    public static <T> boolean match(List<T> pattern, List<T> items, T one, T many) {
        boolean[] fitsUpTo = new boolean[items.size() + 1];
        fitsUpTo[0] = true;
        for (T wanted : pattern) {
            boolean[] next = new boolean[fitsUpTo.length];
            for (int end = 0; end < next.length; end++) {
                next[end] = wanted.equals(many)
                        ? fitsUpTo[end] || (end > 0 && next[end - 1])
                        : end > 0 && fitsUpTo[end - 1] && (wanted.equals(one) || wanted.equals(items.get(end - 1)));
            }
            fitsUpTo = next;
        }
        return fitsUpTo[items.size()];
    }
}
