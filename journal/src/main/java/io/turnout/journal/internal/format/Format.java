package io.turnout.journal.internal.format;

/** The constants of formats 1 and 2. Journals on disk depend on every one of them. */
public final class Format {
    /** The format that is written. */
    public static final int VERSION = 2;

    /** "TNJ" and the version, with which each batch starts. */
    public static final int BATCH_MAGIC = 'T' | 'N' << 8 | 'J' << 16 | VERSION << 24;

    public static final int FORMAT_1_BATCH_MAGIC = 'T' | 'N' << 8 | 'J' << 16 | 1 << 24;

    /**
     * "TNF" and the version. A frame is this and its excerpt's offset in the file. It goes before each batch, so that
     * one inside an event's body never passes for a real one.
     */
    public static final int FRAME_MAGIC = 'T' | 'N' << 8 | 'F' << 16 | VERSION << 24;

    public static final int FRAME_BYTES = 8;

    // A batch's header. Its checksum covers all of the header after it.
    public static final int HEADER_CHECKSUM = 4;
    public static final int HEADER_SPAN = 8;
    public static final int HEADER_FEATURES = 72;
    public static final int HEADER_DATA_BYTES = 76;
    public static final int HEADER_TABLE_BYTES = 80;
    public static final int HEADER_TABLE_CHECKSUM = 84;
    public static final int HEADER_RECORD_BYTES = 88;
    public static final int HEADER_RECORD_CHECKSUM = 92;
    public static final int HEADER_TERM = 96;
    public static final int HEADER_DICTIONARY = 104;
    public static final int HEADER_BYTES = 108;

    // Format 1 has no frame. Its header is shorter, and has the offset in place of the features.
    public static final int FORMAT_1_HEADER_OFFSET = 72;
    public static final int FORMAT_1_HEADER_BYTES = 96;

    /** Each block of a batch's data has its own checksum, at the start of the table. */
    public static final int BLOCK_BYTES = 2048;

    /** A longer batch goes on in further excerpts. */
    public static final int MAX_EXCERPT_BYTES = 512 << 10;

    // A record: its kind, the sequence that it comes after, and its payload's length.
    public static final int RECORD_HEADER_BYTES = 13;
    public static final int BEGIN_CHECKPOINT = 64;
    public static final int END_CHECKPOINT = 65;
    public static final int TABLE_CHANGE = 66;
    public static final int TABLE_CHECKPOINT = 67;
    public static final int SEQUENCE_RESERVATION = 68;

    // An event's row: body length, key id, key length and shape, then the recorded time's step.
    static final int ROW_BYTES = 12;
    static final int KEY_IDS = 8192;
    static final int SOURCE_IDS = 4096;

    // The bits of an event's shape, which tell which details it has.
    static final int KEY_INLINE = 1;
    static final int KEY_NEW = 2;
    static final int JUMP = 4;
    static final int SOURCE = 8;
    static final int FLAGS = 16;
    static final int SUPPLIED_TIME = 32;
    static final int PROPERTIES = 64;

    private Format() {}

    static int blockChecksumBytes(int dataBytes) {
        return (dataBytes + BLOCK_BYTES - 1) / BLOCK_BYTES * Integer.BYTES;
    }
}
