package io.turnout.broker.internal.store;

/** Walks the live entries of a queue, in order within each priority. */
final class Entries {
    /** Takes one entry, which it may remove. */
    @FunctionalInterface
    interface Visitor {
        void visit(Page page, int slot);
    }

    private Entries() {}

    static void forEach(Contents contents, Visitor visitor) {
        for (Lane lane : contents.lanes) {
            for (Page page = lane.first; page != null; ) {
                Page next = page.next;
                for (long rest = page.live; rest != 0; rest &= rest - 1) {
                    visitor.visit(page, Long.numberOfTrailingZeros(rest));
                }
                page = next;
            }
        }
    }
}
