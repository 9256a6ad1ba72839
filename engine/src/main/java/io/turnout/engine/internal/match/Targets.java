package io.turnout.engine.internal.match;

/** The targets found for one event, each once. A positive target is a destination; a negative one, an exchange. */
public final class Targets {
    /** What a removed target leaves in its list. */
    static final int BLANK = 0;

    private final IdSet destinations = new IdSet();
    private final IdSet exchanges = new IdSet();

    public void add(int target) {
        if (target > BLANK) {
            destinations.add(target);
        } else if (target < BLANK) {
            exchanges.add(-target);
        }
    }

    void addAll(int[] targets, int start, int count) {
        for (int i = 0; i < count; i++) {
            add(targets[start + i]);
        }
    }

    public IdSet destinations() {
        return destinations;
    }

    public IdSet exchanges() {
        return exchanges;
    }
}
