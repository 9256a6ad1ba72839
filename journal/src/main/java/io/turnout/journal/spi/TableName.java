package io.turnout.journal.spi;

/** The tables that a journal keeps. */
public enum TableName {
    CURSORS(0),
    /** Users, virtual hosts and permissions. */
    ACCOUNTS(1);

    private final int code;

    TableName(int code) {
        this.code = code;
    }

    /** Returns the number that stands for this table on disk. They count from 0, in this order. */
    public int code() {
        return code;
    }
}
