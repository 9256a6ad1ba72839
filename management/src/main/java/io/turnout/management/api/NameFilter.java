package io.turnout.management.api;

import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A name being searched, which gives up on a regular expression that would keep a core busy. */
final class NameFilter implements CharSequence {
    private static final int MOST_STEPS = 100_000;

    /** Steps are counted as characters are read, but each choice can double the work between two, and a count more. */
    private static final int MOST_CHOICES = 8;

    private final String name;
    private int steps;

    private NameFilter(String name) {
        this.name = name;
    }

    static Predicate<String> of(String wanted, boolean isExpression) {
        if (isExpression && (wanted.contains("{") || choicesIn(wanted) > MOST_CHOICES)) {
            throw new IllegalArgumentException(
                    "the regular expression may have no {, and at most " + MOST_CHOICES + " of |, ?, * and +");
        }
        Pattern pattern = Pattern.compile(wanted, Pattern.CASE_INSENSITIVE | (isExpression ? 0 : Pattern.LITERAL));
        return name -> pattern.matcher(new NameFilter(name)).find();
    }

    @Override
    public char charAt(int index) {
        if (++steps > MOST_STEPS) {
            throw new IllegalArgumentException("the regular expression takes too long");
        }
        return name.charAt(index);
    }

    @Override
    public int length() {
        return name.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
        return name.subSequence(start, end);
    }

    @Override
    public String toString() {
        return name;
    }

    private static long choicesIn(String expression) {
        return expression.chars().filter(next -> "|?*+".indexOf(next) >= 0).count();
    }
}
