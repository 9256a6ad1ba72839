package io.turnout.management.console;

import io.turnout.management.http.HttpError;
import io.turnout.management.http.Response;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves the console's own files from the class path. */
final class Assets {
    /** The page may load from, and talk to, this server alone, and no string can become markup or script. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    private static final Pattern NAME = Pattern.compile("(?:[a-z]+/){0,2}[a-z-]+\\.(html|js|css|svg)");
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml");

    private Assets() {}

    static Response file(String name) throws IOException {
        Matcher known = NAME.matcher(name);
        try (InputStream content = known.matches() ? Assets.class.getResourceAsStream(name) : null) {
            if (content == null) {
                throw new HttpError(404, "the console has no such file");
            }
            return Response.of(200, Objects.requireNonNull(TYPES.get(known.group(1))), content.readAllBytes())
                    .withHeader("Content-Security-Policy", POLICY)
                    .withHeader("Referrer-Policy", "no-referrer");
        }
    }
}
