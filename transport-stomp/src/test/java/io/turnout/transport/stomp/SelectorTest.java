package io.turnout.transport.stomp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.codec.stomp.StompException;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.transport.stomp.internal.selector.Selector;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorTest {
    private static final Slice MESSAGE = new PropertiesBuilder()
            .priority(7)
            .type("alarm")
            .header("size", "10")
            .header("count", 3)
            .header("JMSXUserID", "admin")
            .header("user-id", "admin")
            .header("site-name", "Þór's 5% gate")
            .header("long", "a".repeat(60_000))
            .encoded();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            size > 9 AND count BETWEEN 1 AND 3                   | true
            count + 1 = 4                                        | true
            size = '10' OR absent = 1                            | true
            absent = 1                                           | false
            absent IS NULL                                       | true
            JMSPriority = 7 AND JMSType IN ('alarm', 'fault')    | true
            JMSDeliveryMode = 'PERSISTENT'                       | false
            JMSXUserID IS NULL AND "user-id" IS NULL             | true
            type > 3                                             | false
            count / 0 = 1                                        | false
            "site-name" = 'Þór''s 5% gate'                       | true
            "site-name" LIKE 'Þ_r''%g%e'                         | true
            "site-name" LIKE '%5!% gate' ESCAPE '!'              | true
            "site-name" LIKE '%5!%' ESCAPE '!'                   | false
            type LIKE 'al.rm'                                    | false
            type like 'a%a%m' AND NOT type LIKE 'alar'           | true
            type NOT LIKE 'al%'                                  | false
            absent NOT LIKE 'x'                                  | false
            long LIKE '%a%a%a%a%a%a%a%a%a%a%b'                   | false
            long LIKE '%a%a%a%a%a%a%a%a%a%a'                     | true
            1+(1+(1+(1+(1+(1+(1+(1+(1+(1+(1+(1+(1+(1+(1+(1+(1)))))))))))))))) = 17 | true
            """)
    void followsJms(String selector, boolean selected) {
        assertThat(new Selector(selector).accepts(MESSAGE)).isEqualTo(selected);
    }

    @Test
    void refusesWhatIsWrongOrCostly() {
        for (String selector : List.of(
                "a =",
                "a = 'open",
                "a ~ 1",
                "1 + 1",
                "(a) LIKE 'x'",
                "a LIKE 'x' ESCAPE 'xy'",
                "XPATH '//a'",
                "(".repeat(17) + "a" + ")".repeat(17),
                "NOT ".repeat(600) + "a",
                "a = '" + "x".repeat(4096) + "'")) {
            assertThatThrownBy(() -> new Selector(selector), selector).isInstanceOf(StompException.class);
        }
    }

    @Test
    void theLongestChainsAreQuick() {
        assertThat(new Selector("NOT ".repeat(500) + "TRUE").accepts(MESSAGE)).isTrue();
        assertThat(new Selector("+ ".repeat(500) + "1 = 1").accepts(MESSAGE)).isTrue();
    }
}
