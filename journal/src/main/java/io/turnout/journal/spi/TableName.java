package io.turnout.journal.spi;

/** The tables that a journal keeps. */
public enum TableName {
    CURSORS(0),
    /** Users, virtual hosts and permissions. */
    ACCOUNTS(1),
    /** The id of each exchange, by its names. */
    EXCHANGES(2);

    private final int code;

    TableName(int code) {
        this.code = code;
    }

    /** Returns the number that stands for this table on disk. They count from 0, in this order. */
    public int code() {
        return code;
    }
}
