package io.turnout.engine;

/** Builds a key from words and numbers without garbage, to pass wherever a key goes. Reusable, by one thread. */
public final class KeyBuilder implements CharSequence {
    private final StringBuilder text = new StringBuilder(64);
    private final int prefixLength;
    private boolean started;

    public KeyBuilder() {
        this("");
    }

    /**
     * Creates a builder whose keys all start with these dot-separated words.
     *
     * @throws IllegalArgumentException if the prefix ends in a dot, which would put an empty word before the next
     */
    public KeyBuilder(String prefix) {
        if (prefix.endsWith(".")) {
            throw new IllegalArgumentException("the prefix '" + prefix + "' ends in a dot, and each word adds its own");
        }
        text.append(prefix);
        prefixLength = prefix.length();
        started = prefixLength > 0;
    }

    /** Goes back to the prefix. */
    public KeyBuilder reset() {
        text.setLength(prefixLength);
        started = prefixLength > 0;
        return this;
    }

    /**
     * Adds one word.
     *
     * @throws IllegalArgumentException if it holds a dot, which would shift the words after it and misroute the event
     */
    public KeyBuilder word(CharSequence word) {
        for (int i = 0; i < word.length(); i++) {
            if (word.charAt(i) == '.') {
                throw new IllegalArgumentException("the word '" + word + "' holds a dot");
            }
        }
        separated().append(word);
        return this;
    }

    /** Adds a number as one word. */
    public KeyBuilder word(long number) {
        separated().append(number);
        return this;
    }

    /** Adds one letter as a word. */
    public KeyBuilder word(char letter) {
        if (letter == '.') {
            return word(".");
        }
        separated().append(letter);
        return this;
    }

    @Override
    public int length() {
        return text.length();
    }

    @Override
    public char charAt(int index) {
        return text.charAt(index);
    }

    @Override
    public CharSequence subSequence(int start, int end) {
        return text.subSequence(start, end);
    }

    @Override
    public String toString() {
        return text.toString();
    }

    private StringBuilder separated() {
        if (started) {
            text.append('.');
        }
        started = true;
        return text;
    }
}
