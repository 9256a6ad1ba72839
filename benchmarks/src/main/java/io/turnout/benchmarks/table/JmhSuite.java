package io.turnout.benchmarks.table;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import io.turnout.benchmarks.Chart;
import io.turnout.benchmarks.Row;
import io.turnout.benchmarks.table.Line.Peer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Turns the {@link Row}s on the JMH classes into lines. */
public final class JmhSuite {
    private final Map<Class<?>, Map<String, JmhMethod>> classes = new TreeMap<>(comparing(Class::getName));

    public JmhSuite() {
        var silent = OutputFormatFactory.createFormatInstance(System.err, VerboseMode.SILENT);
        for (BenchmarkListEntry entry : BenchmarkList.defaultList().getAll(silent, List.of())) {
            JmhMethod method = new JmhMethod(entry);
            classes.computeIfAbsent(load(entry.getUserClassQName()), type -> new TreeMap<>())
                    .putIfAbsent(method.name(), method);
        }
    }

    public void run(Selection selection, Results results) {
        classes.forEach((type, methods) -> {
            for (Row row : type.getAnnotationsByType(Row.class)) {
                JmhMethod turnout = method(methods, row.turnout());
                for (Map<String, String> combination : turnout.combinations()) {
                    String work = area(type) + ": " + row.name() + describe(row, combination);
                    if (wants(row, combination) && selection.includes(work + " " + type.getSimpleName())) {
                        Figure ours = turnout.measure(combination, row.percentile());
                        List<Peer> peers = row.against().isEmpty()
                                ? peers(row, methods, combination)
                                : List.of(itself(row, turnout, combination));
                        Line line = new Line(work, ours, peers, row.target(), row.allocates(), row.atMostNanos());
                        for (Chart chart : row.chart()) {
                            results.plot(chart, openParameter(row, combination), "Turnout", line);
                        }
                        results.put(line);
                    }
                }
            }
        });
    }

    private static Peer itself(Row row, JmhMethod turnout, Map<String, String> combination) {
        String[] parameter = row.against().split("=", 2);
        Map<String, String> other = new TreeMap<>(combination);
        other.put(parameter[0], parameter[1]);
        return new Peer("itself, " + row.against(), turnout.measure(other, row.percentile()), 0);
    }

    private static double openParameter(Row row, Map<String, String> combination) {
        return combination.entrySet().stream()
                .filter(parameter -> wantedValues(row, parameter.getKey()).size() != 1)
                .mapToDouble(parameter -> Double.parseDouble(parameter.getValue()))
                .findFirst()
                .orElseThrow();
    }

    private static List<Peer> peers(Row row, Map<String, JmhMethod> methods, Map<String, String> combination) {
        List<String> names = row.peers().length > 0
                ? List.of(row.peers())
                : methods.keySet().stream()
                        .filter(name -> !name.startsWith("turnout"))
                        .toList();
        List<Peer> peers = new ArrayList<>();
        for (String name : names) {
            JmhMethod method = method(methods, name);
            for (Map<String, String> own : method.combinationsLike(combination)) {
                if (wants(row, own)) {
                    Map<String, String> extra = new TreeMap<>(own);
                    extra.keySet().removeAll(combination.keySet());
                    double target = valuesOf(name, row.targets()).stream()
                            .mapToDouble(Double::parseDouble)
                            .findAny()
                            .orElse(0);
                    peers.add(new Peer(
                            label(name) + describe(row, extra), method.measure(own, row.percentile()), target));
                }
            }
        }
        return peers;
    }

    private static String label(String method) {
        String words = Pattern.compile("[A-Z]")
                .matcher(method)
                .replaceAll(capital -> " " + capital.group().toLowerCase(Locale.ROOT))
                .replaceAll(" ?mq", "MQ")
                .replace("vertx", "vert.x");
        return Character.toUpperCase(words.charAt(0)) + words.substring(1);
    }

    private static boolean wants(Row row, Map<String, String> combination) {
        return combination.entrySet().stream().allMatch(parameter -> {
            List<String> wanted = wantedValues(row, parameter.getKey());
            return wanted.isEmpty() || wanted.contains(parameter.getValue());
        });
    }

    /** A parameter that the row pins to one value is left out, as the row's name says it. */
    private static String describe(Row row, Map<String, String> combination) {
        return combination.entrySet().stream()
                .filter(parameter -> wantedValues(row, parameter.getKey()).size() != 1)
                .map(parameter -> ", " + parameter)
                .collect(joining());
    }

    private static List<String> wantedValues(Row row, String parameter) {
        return valuesOf(parameter, row.params());
    }

    private static List<String> valuesOf(String name, String[] pairs) {
        return List.of(pairs).stream()
                .filter(pair -> pair.startsWith(name + "="))
                .map(pair -> pair.substring(name.length() + 1))
                .toList();
    }

    private static JmhMethod method(Map<String, JmhMethod> methods, String name) {
        return Objects.requireNonNull(
                methods.get(name), () -> "a row names " + name + ", not one of " + methods.keySet());
    }

    private static String area(Class<?> type) {
        return type.getPackageName().replace(Row.class.getPackageName() + ".", "");
    }

    private static Class<?> load(String name) {
        try {
            return Class.forName(name, false, JmhSuite.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException("a benchmark must be a top-level class: " + name, e);
        }
    }
}
