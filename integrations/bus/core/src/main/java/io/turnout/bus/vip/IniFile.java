package io.turnout.bus.vip;

import static java.util.Objects.requireNonNullElse;

import io.turnout.bus.BusException;
import io.turnout.bus.config.ConfigTable;
import io.turnout.bus.internal.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The syntax of VOLTTRON's configuration file: INI, in which a key may be repeated or come before any heading. */
final class IniFile {
    private static final Pattern HEADING = Pattern.compile("\\[([^\\]]*)]");
    private static final Pattern SETTING = Pattern.compile("([A-Za-z][\\w.-]*)\\s*(?:[=:]\\s*(.*))?");
    private static final Pattern COMMENT = Pattern.compile("(?:^|\\s)[#;].*");
    private static final Pattern QUOTED = Pattern.compile("^([\"'])(.*)\\1$");

    private IniFile() {}

    /** Reads the settings under a heading, and those before any heading, as VOLTTRON does. */
    static ConfigTable read(Path file, String name) {
        ConfigTable section = new ConfigTable(file, BusException::new);
        List<String> lines = Files.exists(file) ? TextFiles.read(file).lines().toList() : List.of();
        String current = name;
        Set<String> headings = new LinkedHashSet<>();
        for (int number = 1; number <= lines.size(); number++) {
            String line = COMMENT.matcher(lines.get(number - 1).replace('\u00a0', ' '))
                    .replaceFirst("")
                    .strip();
            Matcher heading = HEADING.matcher(line);
            if (heading.matches()) {
                current = heading.group(1).strip().toLowerCase(Locale.ROOT);
                headings.add(current);
            } else if (!line.isEmpty() && current.equals(name)) {
                add(section, number, line);
            }
        }
        if (!headings.isEmpty() && !headings.contains(name) && section.keys().isEmpty()) {
            throw new BusException(file + " has no [" + name + "] section, only " + headings);
        }
        return section;
    }

    private static void add(ConfigTable section, int number, String line) {
        Matcher setting = SETTING.matcher(line);
        if (!setting.matches()) {
            throw section.fault(number, "expected 'name = value' or a [section]");
        }
        section.add(
                setting.group(1).toLowerCase(Locale.ROOT).replace('_', '-'),
                number,
                QUOTED.matcher(requireNonNullElse(setting.group(2), "")).replaceFirst("$2"));
    }
}
