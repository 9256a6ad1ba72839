package io.turnout.bus.vip;

import static java.util.Objects.requireNonNullElse;

import io.turnout.bus.BusException;
import io.turnout.bus.internal.TextFiles;
import io.turnout.bus.spi.Failures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One section of a VOLTTRON configuration file, whose faults are reported with their line. */
final class ConfigSection {
    private static final Pattern HEADING = Pattern.compile("\\[([^\\]]*)]");
    private static final Pattern SETTING = Pattern.compile("([A-Za-z][\\w.-]*)\\s*(?:[=:]\\s*(.*))?");
    private static final Pattern COMMENT = Pattern.compile("(?:^|\\s)[#;].*");
    private static final Pattern QUOTED = Pattern.compile("([\"'])(.*)\\1");

    private record Setting(int line, String value) {}

    private final Path file;
    private final Map<String, List<Setting>> settings = new LinkedHashMap<>();

    private ConfigSection(Path file) {
        this.file = file;
    }

    /** Reads the settings under a heading, and those before any heading, as VOLTTRON does. */
    static ConfigSection read(Path file, String name) {
        ConfigSection section = new ConfigSection(file);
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
                section.add(number, line);
            }
        }
        if (!headings.isEmpty() && !headings.contains(name) && section.settings.isEmpty()) {
            throw new BusException(file + " has no [" + name + "] section, only " + headings);
        }
        return section;
    }

    /** Removes a setting that has one value, and returns that. */
    <T> T take(String name, Function<String, T> parser, T ifAbsent) {
        List<Setting> all = settings.getOrDefault(name, List.of());
        for (Setting setting : all) {
            if (!setting.value().equals(all.get(0).value())) {
                throw fault(
                        setting.line(),
                        name + " has another value on line " + all.get(0).line());
            }
        }
        List<T> values = takeAll(name, parser);
        return values.isEmpty() ? ifAbsent : values.get(0);
    }

    /** Removes a setting that may be repeated, and returns its values. */
    <T> List<T> takeAll(String name, Function<String, T> parser) {
        List<T> values = new ArrayList<>();
        for (Setting setting : requireNonNullElse(settings.remove(name), List.<Setting>of())) {
            if (setting.value().isEmpty()) {
                throw fault(setting.line(), name + " has no value");
            }
            try {
                values.add(parser.apply(setting.value()));
            } catch (IllegalArgumentException | BusException e) {
                throw fault(setting.line(), Failures.describe(e));
            }
        }
        return values;
    }

    Set<String> untaken() {
        return settings.keySet();
    }

    private void add(int number, String line) {
        Matcher setting = SETTING.matcher(line);
        if (!setting.matches()) {
            throw fault(number, "expected 'name = value' or a [section]");
        }
        String value = requireNonNullElse(setting.group(2), "");
        Matcher quoted = QUOTED.matcher(value);
        settings.computeIfAbsent(setting.group(1).toLowerCase(Locale.ROOT).replace('_', '-'), name -> new ArrayList<>())
                .add(new Setting(number, quoted.matches() ? quoted.group(2) : value));
    }

    private BusException fault(int line, String cause) {
        return new BusException(file + ", line " + line + ": " + cause);
    }
}
