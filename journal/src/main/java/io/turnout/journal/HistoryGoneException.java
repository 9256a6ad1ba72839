package io.turnout.journal;

/** A read asked for events that retention has deleted. */
public final class HistoryGoneException extends JournalException {
    private static final long serialVersionUID = 1;

    private final long firstSequence;

    public HistoryGoneException(String wanted, long firstSequence) {
        super(wanted + " is no longer kept: the journal now starts at sequence " + firstSequence);
        this.firstSequence = firstSequence;
    }

    /** Returns the lowest sequence that can still be asked for. */
    public long firstSequence() {
        return firstSequence;
    }
}
