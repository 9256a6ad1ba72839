package io.turnout.server.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Runs lines of the form {@code [USER] METHOD PATH [BODY] -> STATUS [JSON]}. A user's password is the name, and the
 * default is {@code guest}. An answer may have more fields than the JSON, but not more items in a list.
 */
final class Script {
    private static final Pattern STEP =
            Pattern.compile("(?:(\\S+) )?(GET|PUT|POST|DELETE) (\\S+) ?(.*?) -> (\\d{3}) ?(.*)");

    private Script() {}

    static void run(Api api, String script) {
        script.lines().filter(line -> !line.isBlank()).forEach(line -> {
            Matcher step = STEP.matcher(line);
            assertThat(step.matches()).as(line).isTrue();
            Api caller = step.group(1) == null ? api : api.as(step.group(1), step.group(1));
            if (step.group(2).equals("GET")) {
                eventually(() -> check(caller, step));
            } else {
                check(caller, step);
            }
        });
    }

    /** RabbitMQ's figures lag. */
    static void eventually(Runnable assertion) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofSeconds(60))
                .untilAsserted(assertion::run);
    }

    private static void check(Api api, Matcher step) {
        HttpResponse<String> answer = api.send(step.group(2), step.group(3), step.group(4));
        String story = step.group() + "\n  got " + answer.statusCode() + " " + answer.body();
        assertThat(answer.statusCode()).as("%s", story).isEqualTo(Integer.parseInt(step.group(5)));
        if (!step.group(6).isEmpty()) {
            assertThat(holds(Api.parse(answer.body()), Api.parse(Api.quoted(step.group(6)))))
                    .as("%s", story)
                    .isTrue();
        }
    }

    private static boolean holds(JsonNode actual, JsonNode expected) {
        if (expected.isArray()) {
            return actual.isArray()
                    && actual.size() == expected.size()
                    && IntStream.range(0, actual.size()).allMatch(i -> holds(actual.get(i), expected.get(i)));
        }
        return expected.isObject()
                ? actual.isObject()
                        && expected.propertyStream()
                                .allMatch(field -> holds(actual.path(field.getKey()), field.getValue()))
                : actual.equals(expected);
    }
}
