package io.turnout.broker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.testsupport.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever is accepted must match just what it matches in Erlang's {@code re}, which RabbitMQ calls. */
@Tag("interop")
class PermissionExpressionOnErlangTest {
    private static final int EXPRESSIONS = Integer.getInteger("expressions", 5_000);
    private static final List<String> LETTERS = words("a a a b b A B 1 _ . - ] [ { } & : é ê É \n \r \u0085 \u2028");
    private static final List<String> ATOMS =
            words("a a b b A é . . \\. \\w \\W \\d \\s \\h \\v \\V \\n \\x41 \\xe3 [ab] [^a]"
                    + " [a-b] []a] [^]a] [\\w-.] [[:upper:]] [^[:lower:]] [[:^alpha:]1] \\Qa.\\E { }");
    private static final List<String> ANCHORS = words("^ $ \\A \\Z \\z \\b \\B (?i) (?-i) (?s) (?m) (?#c)");
    private static final List<String> COUNTS = words("* + ? *? +? ?? *+ ++ ?+ {2} {0} {1,} {0,2} {1,2}? {1,2}+ {2,}+");
    private static final List<String> GROUPS = words("( ( (?: (?> (?= (?! (?<= (?<! (?i: (?-i: (?sm: (?P<t>");
    private static final List<String> SCRAPS =
            words("[ [ [ [^ ] ] ] - - & && : = . a b A z é \\ \\\\ \\] \\d \\b \\Q \\E"
                    + " [:alpha:] [: :] ( ) (? | { } 1 , * + ? ^ $ \\x \\x{41} \\p{L} \\0 \\1 \\R \\c");

    private final Random random = new Random(Long.getLong("seed", 12));

    @TempDir
    Path directory;

    @Test
    void everyClassHasTheSameBytes() throws Exception {
        List<String> classes =
                new ArrayList<>(words(". \\w \\W \\d \\D \\s \\S \\h \\H \\v \\V \\b \\B \\a \\e \\f [\\b]"));
        for (String name :
                words("alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit")) {
            classes.addAll(List.of("[[:" + name + ":]]", "[[:^" + name + ":]]", "[^[:" + name + ":]]"));
        }
        IntStream.range(0, 256).forEach(value -> classes.add("\\x%02x".formatted(value)));
        List<String> expressions =
                classes.stream().flatMap(one -> Stream.of(one, "(?is)" + one)).toList();
        List<byte[]> bytes = IntStream.range(0, 256)
                .mapToObj(value -> new byte[] {(byte) value})
                .toList();

        assertThat(compare(expressions, bytes)).isEqualTo(expressions.size());
    }

    @Test
    void wellFormedExpressionsMatchTheSame() throws Exception {
        assertThat(compare(
                        Stream.generate(() -> expression(2)).limit(EXPRESSIONS).toList(), subjects()))
                .isGreaterThan(EXPRESSIONS / 2);
    }

    @Test
    void scrapsOfSyntaxAreRefusedOrMatchTheSame() throws Exception {
        assertThat(compare(
                        Stream.generate(() -> some(SCRAPS, 1, 8))
                                .limit(5L * EXPRESSIONS)
                                .toList(),
                        subjects()))
                .isGreaterThan(EXPRESSIONS / 4);
    }

    /** Returns how many of the expressions were accepted. */
    private int compare(List<String> expressions, List<byte[]> subjects) throws Exception {
        List<PermissionExpression> accepted = expressions.stream()
                .map(text -> PermissionExpression.stored(text, false))
                .filter(expression -> expression.refusal() == null)
                .toList();
        List<String> theirs = Program.start(
                        "escript",
                        Path.of(getClass().getResource("match.escript").toURI()),
                        write("subjects", subjects.stream()),
                        write(
                                "expressions",
                                accepted.stream().map(one -> one.pattern().getBytes(UTF_8))))
                .output()
                .lines()
                .toList();
        assertThat(theirs).hasSameSizeAs(accepted);
        List<String> differences = new ArrayList<>();
        for (int i = 0; i < accepted.size(); i++) {
            Matcher ours = accepted.get(i).overBytes("", "").matcher("");
            for (int j = 0; j < subjects.size(); j++) {
                char verdict =
                        ours.reset(new String(subjects.get(j), ISO_8859_1)).find() ? '1' : '0';
                if (verdict != theirs.get(i).charAt(j)) {
                    differences.add("%s on '%s' gives %s, not %s%n"
                            .formatted(
                                    accepted.get(i),
                                    new String(subjects.get(j), UTF_8),
                                    verdict,
                                    theirs.get(i).charAt(j)));
                    break;
                }
            }
        }
        assertThat(differences).isEmpty();
        return accepted.size();
    }

    private String expression(int depth) {
        StringBuilder text = new StringBuilder();
        for (int parts = 1 + random.nextInt(3); parts > 0; parts--) {
            int kind = random.nextInt(10);
            if (kind < 2) {
                text.append(some(ANCHORS, 1, 1));
            } else if (kind == 2) {
                text.append('|');
            } else {
                text.append(
                        kind < 6 && depth > 0 ? some(GROUPS, 1, 1) + expression(depth - 1) + ")" : some(ATOMS, 1, 1));
                text.append(random.nextInt(3) == 0 ? some(COUNTS, 1, 1) : "");
            }
        }
        return depth == 2 && random.nextBoolean() ? "^(?:" + text + ")$" : text.toString();
    }

    private List<byte[]> subjects() {
        return Stream.concat(
                        LETTERS.stream(),
                        Stream.generate(() -> some(LETTERS.subList(0, random.nextBoolean() ? 7 : LETTERS.size()), 0, 4))
                                .limit(150))
                .distinct()
                .map(subject -> subject.getBytes(UTF_8))
                .toList();
    }

    private String some(List<String> choices, int least, int most) {
        return random.ints(random.nextInt(least, most + 1), 0, choices.size())
                .mapToObj(choices::get)
                .collect(Collectors.joining());
    }

    private Path write(String name, Stream<byte[]> lines) throws IOException {
        return Files.write(
                directory.resolve(name), lines.map(HexFormat.of()::formatHex).toList());
    }

    private static List<String> words(String text) {
        return List.of(text.split(" "));
    }
}
