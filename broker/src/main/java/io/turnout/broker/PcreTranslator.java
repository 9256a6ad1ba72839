package io.turnout.broker;

import static io.turnout.broker.PcreText.refusal;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;

/**
 * Rewrites PCRE as a Java pattern over bytes. The two read much of the same syntax differently, so nothing is passed
 * through: each class, anchor and option is spelt out, and what is not known here is refused.
 */
final class PcreTranslator {
    private static final int VARIES = -1;
    private static final int MAX_COUNT = 65_535;
    private static final int MAX_DEPTH = 100;

    private static final String WORD = PcreClasses.toJava(PcreClasses.word());
    private static final String BOUNDARY = "(?<=" + WORD + ")(?!" + WORD + ")|(?<!" + WORD + ")(?=" + WORD + ")";
    private static final String END = "(?=\\n?\\z)";

    private static final Pattern ANCHOR = Pattern.compile("[$^]|\\\\[AZzbB]");
    private static final Pattern QUANTIFIER = Pattern.compile("(?:[*+?]|\\{(\\d+)(,(\\d*))?})([+?]?)");
    private static final Pattern LOOSE_COUNT = Pattern.compile("\\{(?=[ \\t,]*\\d)[ \\t\\d]*,?[ \\t\\d]*}");
    private static final Pattern COMMENT = Pattern.compile("\\(\\?#[^)]*\\)");
    private static final Pattern OPTIONS = Pattern.compile("\\(\\?([ims]*)(?:-([ims]+))?([:)])");
    private static final Pattern LOOKAROUND = Pattern.compile("\\(\\?(<?)[=!]");
    private static final Pattern NAMED_GROUP =
            Pattern.compile("\\(\\?(?:P?<([A-Za-z_]\\w{0,31})>|'([A-Za-z_]\\w{0,31})')");
    private static final Pattern OTHER_GROUP = Pattern.compile("\\([?*][\\w-]*.?");

    /** Java's syntax for a part of the expression, and how many bytes it matches. */
    private record Part(String java, int length, boolean mayBeEmpty, boolean repeatable) {
        static Part oneByte(String java) {
            return new Part(java, 1, false, true);
        }

        static Part noBytes(String java) {
            return new Part(java, 0, true, false);
        }
    }

    private final PcreText text;
    private final Set<String> groupNames = new HashSet<>();
    private String options = "";
    private int depth;

    private PcreTranslator(PcreText text) {
        this.text = text;
    }

    /** Throws {@link IllegalArgumentException} with the syntax that it refuses. */
    static Pattern compile(String expression, Map<String, String> variables) {
        PcreText text = new PcreText(expression, variables);
        List<Part> alternatives = new PcreTranslator(text).alternatives();
        if (text.hasMore()) {
            throw refusal(")", "closes no group");
        }
        try {
            return Pattern.compile(join(alternatives, "|"));
        } catch (PatternSyntaxException e) { // whose message would show the translation
            throw new IllegalArgumentException(e.getDescription(), e);
        }
    }

    private List<Part> alternatives() {
        List<Part> alternatives = new ArrayList<>();
        do {
            List<Part> parts = new ArrayList<>();
            while (text.hasMore() && !text.isAt("|") && !text.isAt(")")) {
                readInto(parts);
            }
            int length = 0;
            for (Part part : parts) {
                length = length == VARIES || part.length() == VARIES ? VARIES : bounded((long) length + part.length());
            }
            alternatives.add(new Part(join(parts, ""), length, parts.stream().allMatch(Part::mayBeEmpty), false));
        } while (text.take("|"));
        return alternatives;
    }

    private void readInto(List<Part> parts) {
        MatchResult found;
        String value;
        if ((found = text.take(QUANTIFIER)) != null) {
            if (parts.isEmpty() || !parts.get(parts.size() - 1).repeatable()) {
                throw refusal(found.group(), "follows nothing that can be repeated");
            }
            parts.add(repeated(parts.remove(parts.size() - 1), found));
        } else if ((found = text.take(ANCHOR)) != null) {
            parts.add(Part.noBytes(anchor(found.group())));
        } else if ((value = text.takeVariable()) != null) {
            addLiteral(value, parts);
        } else if (text.take("\\Q")) {
            while (text.hasMore() && !text.take("\\E")) {
                value = text.takeVariable();
                addLiteral(value != null ? value : String.valueOf(text.next()), parts);
            }
        } else if (text.take(".")) {
            parts.add(Part.oneByte(has('s') ? "[\\x00-\\xff]" : "[^\\n]"));
        } else if (text.isAt("(")) {
            parts.add(group());
        } else {
            text.refuseUnknownVariable();
            text.refuse(LOOSE_COUNT, "is a count in some versions of PCRE and plain text in others");
            parts.add(Part.oneByte(PcreClasses.toJava(PcreClasses.read(text, has('i')))));
        }
    }

    private void addLiteral(String bytes, List<Part> parts) {
        for (int i = 0; i < bytes.length(); i++) {
            parts.add(Part.oneByte(PcreClasses.toJava(PcreClasses.single(bytes.charAt(i), has('i')))));
        }
    }

    private String anchor(String syntax) {
        return switch (syntax) {
            case "^" -> has('m') ? "(?:\\A|(?<=\\n)(?!\\z))" : "\\A";
            case "$" -> has('m') ? "(?=\\n|\\z)" : END;
            case "\\Z" -> END;
            case "\\b" -> "(?:" + BOUNDARY + ")";
            case "\\B" -> "(?!" + BOUNDARY + ")";
            default -> syntax;
        };
    }

    private Part group() {
        String outer = options;
        MatchResult found;
        if (text.take(COMMENT) != null) {
            return Part.noBytes("");
        } else if ((found = text.take(OPTIONS)) != null) {
            options += found.group(1);
            options = found.group(2) == null ? options : options.replaceAll("[" + found.group(2) + "]", "");
            return found.group(3).equals(")") ? Part.noBytes("") : enclose("(?:", body(outer));
        } else if ((found = text.take(LOOKAROUND)) != null) {
            List<Part> body = body(outer);
            if (!found.group(1).isEmpty() && body.stream().anyMatch(part -> part.length() == VARIES)) {
                throw refusal(found.group(), "needs alternatives that each have a fixed length");
            }
            return Part.noBytes(enclose(found.group(), body).java());
        } else if (text.take("(?>")) {
            return enclose("(?>", body(outer));
        } else if ((found = text.take(NAMED_GROUP)) != null) {
            if (!groupNames.add(found.group(found.group(1) != null ? 1 : 2))) {
                throw refusal(found.group(), "repeats a group's name");
            }
        } else {
            text.refuse(OTHER_GROUP, "is not supported");
            text.next();
        }
        return enclose("(?:", body(outer));
    }

    /** Reads to the end of a group, where the options that were set in it end too. */
    private List<Part> body(String outerOptions) {
        if (++depth > MAX_DEPTH) {
            throw refusal("(", "is nested more than " + MAX_DEPTH + " deep");
        }
        List<Part> alternatives = alternatives();
        if (!text.take(")")) {
            throw new IllegalArgumentException("Unclosed group");
        }
        depth--;
        options = outerOptions;
        return alternatives;
    }

    private boolean has(char option) {
        return options.indexOf(option) >= 0;
    }

    private static Part enclose(String opening, List<Part> alternatives) {
        int length = alternatives.get(0).length();
        boolean fixed = alternatives.stream().allMatch(part -> part.length() == length);
        return new Part(
                opening + join(alternatives, "|") + ")",
                fixed ? length : VARIES,
                alternatives.stream().anyMatch(Part::mayBeEmpty),
                true);
    }

    private static Part repeated(Part part, MatchResult quantifier) {
        int least = quantifier.group().startsWith("+") ? 1 : 0;
        int most = Integer.MAX_VALUE;
        if (quantifier.group(1) != null) {
            least = count(quantifier.group(1));
            String upTo = quantifier.group(2) == null ? quantifier.group(1) : quantifier.group(3);
            most = upTo.isEmpty() ? most : count(upTo);
        }
        if (most < least) {
            throw refusal(quantifier.group(), "has its counts out of order");
        } else if (least > 1 && part.mayBeEmpty()) { // Java stops at the first empty round, and PCRE goes on
            throw refusal(quantifier.group(), "is not supported on a group that can match nothing");
        } else if (quantifier.group(4).equals("+") && part.java().startsWith("(")) { // Java makes each round atomic
            throw refusal(quantifier.group(), "is not supported on a group");
        }
        boolean fixed = least == most && least > 0 && part.length() != VARIES;
        return new Part(
                part.java() + quantifier.group(),
                fixed ? bounded((long) least * part.length()) : VARIES,
                least == 0 || part.mayBeEmpty(),
                false);
    }

    private static int count(String digits) {
        if (digits.length() > 9 || Integer.parseInt(digits) > MAX_COUNT) {
            throw refusal(digits, "is a count above " + MAX_COUNT);
        }
        return Integer.parseInt(digits);
    }

    private static int bounded(long length) {
        return length > MAX_COUNT ? VARIES : (int) length;
    }

    private static String join(List<Part> parts, String separator) {
        return parts.stream().map(Part::java).collect(Collectors.joining(separator));
    }
}
