package io.turnout.management.console;

import static io.turnout.management.http.Role.ANYONE;
import static io.turnout.management.http.Role.MANAGEMENT;

import io.turnout.broker.User;
import io.turnout.broker.Users;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.management.http.HttpError;
import io.turnout.management.http.Request;
import io.turnout.management.http.Response;
import io.turnout.management.http.Routes;
import io.turnout.management.http.Visibility;
import io.turnout.management.metrics.ServerState;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The web console's routes: its files, its login, and the requests that its views make. */
public final class Console {
    private static final String API = "/console/api/";
    private static final String TOKEN = "x-console-session";
    private static final long FASTEST = 1_000_000;

    private final ServerState server;
    private final Users users;
    private final Sessions sessions;
    private final Semaphore streams = new Semaphore(TapStream.MOST_STREAMS);

    private record Welcome(String user, List<String> virtualHosts, boolean hasJournal, boolean mayMonitor) {}

    public Console(ServerState server, Users users) {
        this.server = server;
        this.users = users;
        sessions = new Sessions(users, InstantSource.system());
    }

    public void addTo(Routes routes) {
        routes.identifyBy(this::identify)
                .get("/", ANYONE, request -> Assets.file("index.html"))
                .get("/console/files/{*name}", ANYONE, request -> Assets.file(request.path("name")))
                .post(API + "session", MANAGEMENT, this::logIn)
                .delete(API + "session", ANYONE, this::logOut)
                .get(API + "session", MANAGEMENT, request -> Response.json(welcome(request.user())))
                .get(API + "status", MANAGEMENT, request -> Response.json(Status.of(server, request.user())))
                .get(API + "queues", MANAGEMENT, request -> Response.json(Backlogs.of(server, new Query(request))))
                .get(API + "routes", MANAGEMENT, request -> Response.json(RouteMap.of(server, new Query(request))))
                .get(
                        API + "exchanges",
                        MANAGEMENT,
                        request -> Response.json(RouteMap.exchangeNames(server, new Query(request))))
                .get(API + "timeline", MANAGEMENT, this::timeline)
                .post(API + "tail", MANAGEMENT, request -> stream(request, new Tail()))
                .post(API + "replay", MANAGEMENT, this::replay);
    }

    /** A token settles who is asking, whatever password or certificate the browser adds of its own accord. */
    private @Nullable String identify(Request request) {
        String token = request.header(TOKEN);
        String user = sessions.userOf(token);
        if (token != null && user == null) {
            throw new HttpError(401, "the session has ended");
        }
        return user;
    }

    private Response logIn(Request request) {
        if (request.header(TOKEN) != null) {
            throw new HttpError(400, "a session cannot open another");
        }
        return Response.json(Map.of("token", sessions.open(request.user())));
    }

    private Response logOut(Request request) {
        sessions.close(request.header(TOKEN));
        return Response.empty(204);
    }

    private Welcome welcome(User user) {
        List<String> hosts =
                server.virtualHosts().stream().filter(Visibility.of(user)::sees).toList();
        return new Welcome(user.name(), hosts, server.journal() != null, user.mayMonitor());
    }

    private Response timeline(Request request) {
        Query query = new Query(request);
        try (JournalClock clock = new JournalClock(journal())) {
            return Response.json(Timeline.of(
                    clock, query.from(), query.until(), request.user().mayMonitor()));
        }
    }

    private Response replay(Request request) {
        Query query = new Query(request);
        try (JournalClock clock = new JournalClock(journal())) {
            RangeReplay.Plan plan = new RangeReplay.Plan(
                    query.has("after") ? query.number("after", 0, Long.MAX_VALUE) + 1 : clock.sequenceAt(query.from()),
                    clock.sequenceAt(query.until()) - 1,
                    query.number("limit", Long.MAX_VALUE, Long.MAX_VALUE),
                    query.number("speed", 0, FASTEST),
                    query.has("into") ? query.name("into") : null);
            return stream(request, new RangeReplay(journal(), plan));
        }
    }

    /** A stream ends at logout, and at any change to its user, rather than falling silent. */
    private Response stream(Request request, Tap tap) {
        User user = request.user();
        String token = request.header(TOKEN);
        BooleanSupplier loggedIn =
                () -> user.equals(users.find(user.name())) && (token == null || sessions.userOf(token) != null);
        Query query = new Query(request);
        Source source = new Source(user, loggedIn, query.text("vhost"), query.name("exchange"), query.name("pattern"));
        return Response.events(browser -> new TapStream(source, tap, browser, server.loop(), streams).start());
    }

    private JournalAccess journal() {
        JournalAccess journal = server.journal();
        if (journal == null) {
            throw new HttpError(404, "this server keeps no journal");
        }
        return journal;
    }
}
