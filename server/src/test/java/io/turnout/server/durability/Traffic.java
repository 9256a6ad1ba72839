package io.turnout.server.durability;

/** A part of the load that goes on over all of a server's lives, and keeps account of its own messages. */
abstract class Traffic {
    final Series series;

    Traffic(String name) {
        series = new Series(name);
    }

    /** Runs this life's clients. The server may die at any moment. */
    abstract void run(Served server, Load load) throws Exception;

    /** Counts the messages that have gone the way which it is there to exercise. */
    abstract int progress();

    /** Reads what is left, in a last life that is not cut short. */
    abstract void finish(Served server) throws Exception;

    /** Fails if a promise was broken. */
    void check() {
        series.checkNoneLost();
        series.checkOrder();
    }

    @Override
    public String toString() {
        return series.toString();
    }
}
