package io.turnout.benchmarks.table;

import java.util.List;
import java.util.Locale;

/** The words given to {@code turnout bench}. A line is run when its description holds every one of them. */
public record Selection(List<String> words) {
    /** Tells whether the line with this description was asked for. */
    public boolean includes(String description) {
        String text = description.toLowerCase(Locale.ROOT);
        return words.stream().allMatch(word -> text.contains(word.toLowerCase(Locale.ROOT)));
    }
}
