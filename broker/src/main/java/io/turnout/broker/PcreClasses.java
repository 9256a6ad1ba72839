package io.turnout.broker;

import static io.turnout.broker.PcreText.refusal;
import static java.util.Map.entry;

import java.util.BitSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the PCRE syntax that matches one byte, as the set of bytes that it matches. */
final class PcreClasses {
    private static final int BYTES = 256;

    // Each pair of characters is a range. Above ASCII these follow Erlang's tables, which take a byte as Latin-1.
    private static final String UPPER = "AZ\u00c0\u00d6\u00d8\u00de";
    private static final String LOWER = "az\u00aa\u00aa\u00b5\u00b5\u00ba\u00ba\u00df\u00f6\u00f8\u00ff";
    private static final String WORD = UPPER + LOWER + "09__";
    private static final String SPACE = "\t\r  ";
    private static final Map<String, String> POSIX = Map.ofEntries(
            entry("alnum", UPPER + LOWER + "09"),
            entry("alpha", UPPER + LOWER),
            entry("ascii", "\0\u00ff"),
            entry("blank", "\t\t  "),
            entry("cntrl", "\0\u001f\u007f\u009f"),
            entry("digit", "09"),
            entry("graph", "!~\u00a0\u00ff"),
            entry("lower", LOWER),
            entry("print", " ~\u00a0\u00ff"),
            entry("punct", "!/:@[`{~\u00a0\u00a9\u00ab\u00b4\u00b6\u00b9\u00bb\u00bf\u00d7\u00d7\u00f7\u00f7"),
            entry("space", SPACE),
            entry("upper", UPPER),
            entry("word", WORD),
            entry("xdigit", "09AFaf"));
    private static final Map<String, String> ESCAPED =
            Map.of("d", "09", "w", WORD, "s", SPACE, "h", "\t\t  \u00a0\u00a0", "v", "\n\r\u0085\u0085");
    private static final Map<Character, Character> CONTROLS =
            Map.of('a', '\7', 'b', '\b', 'e', '\33', 'f', '\f', 'n', '\n', 'r', '\r', 't', '\t');

    private static final Pattern NAMED = Pattern.compile("\\\\([dwshvDWSHV])");
    private static final Pattern POSIX_NAMED = Pattern.compile("\\[:(\\^?)([a-z]+):]");
    private static final Pattern POSIX_LIKE = Pattern.compile("\\[([:.=])[^\\]]*(?:(?<=\\\\)][^\\]]*)*?\\1]");
    private static final Pattern HEX = Pattern.compile("\\\\x(?:(\\p{XDigit}{2})|\\{0*(\\p{XDigit}{1,2})})");
    private static final Pattern AMBIGUOUS = Pattern.compile("&&|\\[");
    private static final Pattern RANGE = Pattern.compile("-(?!])");

    private PcreClasses() {}

    /** Reads a byte, an escape or a class in brackets. */
    static BitSet read(PcreText text, boolean caseless) {
        text.refuse(POSIX_LIKE, "is a POSIX class only inside brackets, as in [[:alpha:]]");
        if (text.take("[")) {
            return bracketed(text, caseless);
        }
        BitSet named = escapedClass(text);
        return named != null ? named : single(oneByte(text), caseless);
    }

    static BitSet single(char value, boolean caseless) {
        return range(value, value, caseless);
    }

    static BitSet word() {
        return ranges(WORD, false);
    }

    /** Writes a set in Java's syntax, with nothing that Java could read in another way. */
    static String toJava(BitSet set) {
        if (set.isEmpty()) {
            return "[^\\x00-\\xff]";
        } else if (set.cardinality() == 1) {
            return hex(set.nextSetBit(0));
        }
        StringBuilder java = new StringBuilder("[");
        for (int first = set.nextSetBit(0); first >= 0; first = set.nextSetBit(set.nextClearBit(first))) {
            java.append(hex(first)).append('-').append(hex(set.nextClearBit(first) - 1));
        }
        return java.append(']').toString();
    }

    private static BitSet bracketed(PcreText text, boolean caseless) {
        boolean negated = text.take("^");
        BitSet set = new BitSet(BYTES);
        do { // so that a ] which comes first is a member
            set.or(member(text, caseless));
        } while (!text.take("]"));
        set.flip(0, negated ? BYTES : 0);
        return set;
    }

    private static BitSet member(PcreText text, boolean caseless) {
        MatchResult posix = text.take(POSIX_NAMED);
        BitSet named = posix != null ? posixClass(posix, caseless) : escapedClass(text);
        if (named != null) {
            return named;
        }
        char first = memberByte(text);
        char last = text.take(RANGE) != null ? memberByte(text) : first;
        if (last < first) {
            throw refusal(first + "-" + last, "is a range out of order");
        }
        return range(first, last, caseless);
    }

    private static char memberByte(PcreText text) {
        text.refuse(AMBIGUOUS, "in a class is plain text to PCRE and an operator to Java; escape it");
        text.refuse(NAMED, "cannot end a range");
        text.refuseVariable("in a class");
        return oneByte(text);
    }

    private static char oneByte(PcreText text) {
        MatchResult hex = text.take(HEX);
        if (hex != null) {
            return (char) HexFormat.fromHexDigits(hex.group(hex.group(1) != null ? 1 : 2));
        } else if (!text.take("\\")) {
            return text.next();
        }
        text.refuseVariable("after a backslash");
        char escaped = text.next();
        if (escaped < 0x80 && Character.isLetterOrDigit(escaped) && !CONTROLS.containsKey(escaped)) {
            throw refusal("\\" + escaped, escaped == 'x' ? "takes one byte, as in \\x41" : "is not supported here");
        }
        return CONTROLS.getOrDefault(escaped, escaped);
    }

    private static @Nullable BitSet escapedClass(PcreText text) {
        MatchResult named = text.take(NAMED);
        if (named == null) {
            return null;
        }
        char letter = named.group(1).charAt(0);
        String lower = String.valueOf(Character.toLowerCase(letter));
        return ranges(ESCAPED.getOrDefault(lower, ""), Character.isUpperCase(letter));
    }

    private static BitSet posixClass(MatchResult posix, boolean caseless) {
        String name = posix.group(2);
        String pairs = POSIX.get(caseless && (name.equals("upper") || name.equals("lower")) ? "alpha" : name);
        if (pairs == null) {
            throw refusal(posix.group(), "is not a POSIX class");
        }
        return ranges(pairs, !posix.group(1).isEmpty());
    }

    private static BitSet range(char first, char last, boolean caseless) {
        BitSet set = new BitSet(BYTES);
        set.set(first, last + 1);
        if (caseless) {
            ranges(UPPER, false).stream().forEach(upper -> {
                int lower = Character.toLowerCase(upper);
                if (set.get(upper) || set.get(lower)) {
                    set.set(upper);
                    set.set(lower);
                }
            });
        }
        return set;
    }

    private static BitSet ranges(String pairs, boolean negated) {
        BitSet set = new BitSet(BYTES);
        for (int i = 0; i < pairs.length(); i += 2) {
            set.set(pairs.charAt(i), pairs.charAt(i + 1) + 1);
        }
        set.flip(0, negated ? BYTES : 0);
        return set;
    }

    private static String hex(int value) {
        return "\\x" + HexFormat.of().toHexDigits((byte) value);
    }
}
