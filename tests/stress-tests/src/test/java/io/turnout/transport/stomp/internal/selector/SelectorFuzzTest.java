package io.turnout.transport.stomp.internal.selector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.codec.stomp.StompException;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.stress.fuzz.FuzzTarget;
import io.turnout.stress.fuzz.Wildcards;
import java.util.List;

/** The input is a selector, a line feed and a header's value. It also serves as a pattern for LIKE on that value. */
class SelectorFuzzTest extends FuzzTarget {
    private static final int LONGEST_LIKE = 1000;

    @Override
    protected List<byte[]> seeds() {
        return texts(
                "s LIKE 'a%b_!%' ESCAPE '!' AND NOT (n BETWEEN 1 AND 0x10 OR \"s\" IN ('x', 'it''s'))\naxb1%",
                "((-n + 2) * 1.5e1 / 3 % 2 >= 07L) = TRUE OR JMSType IS NOT NULL OR s NOT LIKE '%'\n7",
                "n > 1\n2",
                "%a_%b\nxaxxb");
    }

    @Override
    protected boolean check(byte[] input) {
        String[] parts = (new String(input, UTF_8) + "\n").split("\n", -1);
        Slice properties =
                new PropertiesBuilder().header("s", parts[1]).header("n", 3).encoded();
        if (parts[0].length() < LONGEST_LIKE) {
            assertThat(new Selector("s LIKE '" + parts[0].replace("'", "''") + "'").accepts(properties))
                    .isEqualTo(Wildcards.match(points(parts[0]), points(parts[1]), (int) '_', (int) '%'));
        }
        Selector selector;
        try {
            selector = new Selector(parts[0]);
        } catch (StompException refusal) {
            assertThat(refusal).hasMessageStartingWith("the selector is not valid: ");
            return false;
        }
        boolean first = selector.accepts(properties);
        selector.accepts(new Slice());
        assertThat(selector.accepts(properties)).as("the same message again").isEqualTo(first);
        return true;
    }

    private static List<Integer> points(String text) {
        return text.codePoints().boxed().toList();
    }
}
