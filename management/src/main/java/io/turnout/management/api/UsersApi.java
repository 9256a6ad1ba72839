package io.turnout.management.api;

import io.turnout.broker.User;
import io.turnout.management.accounts.Accounts;
import io.turnout.management.accounts.AccountsReader;
import io.turnout.management.accounts.AccountsWriter;
import io.turnout.management.accounts.Roster;
import io.turnout.management.http.HttpError;
import io.turnout.management.http.Request;
import io.turnout.management.http.Response;
import io.turnout.management.http.Role;
import io.turnout.management.http.Routes;
import io.turnout.management.json.Document;
import io.turnout.management.json.Fields;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Lists, makes, changes and deletes users. */
record UsersApi(Accounts accounts) {
    private static final String ONE = "/api/users/{user}";

    static User userIn(Request request, Roster roster) {
        return roster.find(request.path("user")).orElseThrow(HttpError::notFound);
    }

    void addTo(Routes routes) {
        routes.get("/api/whoami", Role.MANAGEMENT, UsersApi::whoAmI)
                .get("/api/users", Role.ADMINISTRATOR, request -> list(request, user -> true))
                .get(
                        "/api/users/without-permissions",
                        Role.ADMINISTRATOR,
                        request -> list(request, user -> user.permissions().isEmpty()))
                .post("/api/users/bulk-delete", Role.ADMINISTRATOR, this::deleteMany)
                .get(
                        ONE,
                        Role.ADMINISTRATOR,
                        request -> Listing.one(
                                request, Optional.of(AccountsWriter.user(userIn(request, accounts.roster())))))
                .put(ONE, Role.ADMINISTRATOR, this::put)
                .delete(ONE, Role.ADMINISTRATOR, this::delete);
    }

    private static Response whoAmI(Request request) {
        return Response.json(Document.of("name", request.user().name())
                .with("tags", request.user().tags()));
    }

    private Response list(Request request, Predicate<User> wanted) {
        return Listing.of(
                request, accounts.roster().users().stream().filter(wanted).map(AccountsWriter::user));
    }

    private Response put(Request request) throws IOException {
        Fields given = request.json();
        if (!given.has("tags")) {
            throw given.fault("tags", "this field is missing; \"\" gives none");
        }
        return accounts.change(roster -> {
            Optional<User> earlier = roster.find(request.path("user"));
            roster.put(AccountsReader.user(earlier.orElse(User.named(request.path("user"))), given));
            return BrokerGateway.createdUnless(earlier.isPresent());
        });
    }

    private Response delete(Request request) throws IOException {
        return accounts.change(roster -> {
            roster.remove(userIn(request, roster).name());
            return Response.empty(204);
        });
    }

    private Response deleteMany(Request request) throws IOException {
        List<String> names = request.json().words("users");
        return accounts.change(roster -> {
            names.forEach(roster::remove);
            return Response.empty(204);
        });
    }
}
