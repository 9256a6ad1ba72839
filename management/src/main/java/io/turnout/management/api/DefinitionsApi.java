package io.turnout.management.api;

import io.turnout.management.definitions.Definitions;
import io.turnout.management.http.HttpError;
import io.turnout.management.http.Request;
import io.turnout.management.http.Response;
import io.turnout.management.http.Role;
import io.turnout.management.http.Routes;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Exports and imports definitions: all of them, or one virtual host's. */
record DefinitionsApi(BrokerGateway gateway, Definitions definitions) {
    void addTo(Routes routes) {
        routes.get("/api/definitions", Role.ADMINISTRATOR, request -> Response.json(definitions.export()))
                .get(
                        "/api/definitions/{vhost}",
                        Role.ADMINISTRATOR,
                        request -> Response.json(definitions.export(gateway.existingHost(request))))
                .post("/api/definitions", Role.ADMINISTRATOR, request -> apply(request, null))
                .post(
                        "/api/definitions/{vhost}",
                        Role.ADMINISTRATOR,
                        request -> apply(request, gateway.existingHost(request)));
    }

    private Response apply(Request request, @Nullable String virtualHost) throws IOException {
        if (Objects.toString(request.header("content-type"), "").startsWith("multipart/")) {
            throw new HttpError(
                    415, "send the definitions as the body, as curl's --data-binary @FILE does, not as a form");
        }
        List<String> warnings = definitions.apply(request.json(), virtualHost);
        return warnings.isEmpty() ? Response.empty(204) : Response.json(Map.of("warnings", warnings));
    }
}
