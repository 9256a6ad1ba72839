package io.turnout.server.cli;

import io.turnout.broker.PasswordHash;
import io.turnout.broker.Permissions;
import io.turnout.broker.TopicPermissions;
import io.turnout.broker.User;
import io.turnout.engine.VirtualHost;
import io.turnout.management.accounts.HostEntry;
import io.turnout.management.accounts.Roster;
import io.turnout.management.accounts.StoredAccounts;
import java.io.IOException;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(description = "Manages the users in a data directory, whether or not its server is running.")
final class UserCommand extends TurnoutCommand {

    /** The virtual host that permissions are for. */
    static final class Where {
        @Option(names = "--vhost", paramLabel = "NAME", description = "'*' is every one. Default: /")
        String virtualHost = VirtualHost.DEFAULT;

        @Option(names = "--create-vhost", description = "Creates the virtual host if there is none.")
        boolean create;

        String in(Roster roster) {
            if (!virtualHost.equals(User.ANY_VIRTUAL_HOST)
                    && !roster.virtualHosts().contains(virtualHost)) {
                if (!create) {
                    throw new IllegalArgumentException("there is no virtual host '" + virtualHost
                            + "'; give --create-vhost, or the --config that lists it");
                }
                roster.putHost(HostEntry.named(virtualHost));
            }
            return virtualHost;
        }
    }

    @Mixin
    DataOptions server = new DataOptions();

    UserCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        throw new ParameterException(spec.commandLine(), "say what to do");
    }

    @Command(description = "Lists the users, with their tags and permissions.")
    void list() throws IOException {
        UserTable.print(server.accounts().readExisting(), out());
    }

    @Command(description = "Prints what is stored, password hashes included, as an accounts.json.")
    void export() throws IOException {
        out().println(server.accounts().export());
    }

    @Command(description = "Adds a user, with no permissions yet. The password is asked for, or read from a pipe.")
    void add(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--tags", paramLabel = "TAG", split = ",", description = "As for 'tags'.") @Nullable
                    List<String> tags,
            @Option(names = "--no-password", description = "For logins by client certificate.") boolean noPassword)
            throws IOException {
        User user = User.named(name).withTags(checked(tags)).withPassword(noPassword ? null : Passwords.ask(terminal));
        StoredAccounts accounts = server.accounts();
        accounts.change(roster -> {
            if (roster.find(name).isPresent()) {
                throw new IllegalArgumentException("there is already a user '" + name + "'");
            }
            roster.put(user);
        });
        note("added " + name + " in " + accounts.directory()
                + ", who can enter no virtual host until 'turnout user permissions' gives one");
    }

    @Command(description = "Deletes a user, and closes that user's connections.")
    void delete(@Parameters(paramLabel = "NAME") String name) throws IOException {
        edit(name, (roster, user) -> roster.remove(name));
    }

    @Command(description = "Changes a password, which is asked for or read from a pipe.")
    void password(@Parameters(paramLabel = "NAME") String name) throws IOException {
        PasswordHash hash = Passwords.ask(terminal);
        edit(name, (roster, user) -> roster.put(user.withPassword(hash)));
    }

    @Command(description = "Replaces a user's tags: administrator, monitoring, policymaker or management.")
    void tags(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "TAG", split = ",") @Nullable List<String> tags)
            throws IOException {
        List<String> given = checked(tags);
        edit(name, (roster, user) -> roster.put(user.withTags(given)));
    }

    @Command(description = "Sets a user's three permissions in a virtual host, as regular expressions.")
    void permissions(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "CONFIGURE") String configure,
            @Parameters(paramLabel = "WRITE") String write,
            @Parameters(paramLabel = "READ") String read,
            @Option(names = "--replay", description = "Lets the user read history too.") boolean replay,
            @Mixin Where where)
            throws IOException {
        Permissions plain = Permissions.of(configure, write, read);
        Permissions granted = replay ? plain.withReplay() : plain;
        edit(name, (roster, user) -> roster.put(user.with(where.in(roster), granted)));
    }

    @Command(description = "Holds a user to some keys on a topic exchange, as regular expressions.")
    void topic(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "EXCHANGE") String exchange,
            @Parameters(paramLabel = "WRITE") String write,
            @Parameters(paramLabel = "READ") String read,
            @Mixin Where where)
            throws IOException {
        TopicPermissions keys = new TopicPermissions(write, read);
        edit(name, (roster, user) -> roster.put(user.withTopic(where.in(roster), exchange, keys)));
    }

    @Command(description = "Takes a virtual host from a user.")
    void revoke(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--vhost", paramLabel = "NAME", defaultValue = "/", description = "Default: /") String host,
            @Option(names = "--topics", description = "Removes only the topic permissions there.") boolean topics)
            throws IOException {
        edit(name, (roster, user) -> {
            if (topics ? !user.topicPermissions().containsKey(host) : user.permissionsIn(host) == null) {
                throw new IllegalArgumentException(name + " has no such permissions in '" + host + "'");
            } else if (topics) {
                roster.put(user.withoutTopics(host));
            } else {
                roster.revoke(user, host, roster.virtualHosts());
            }
        });
    }

    @Command(description = "Prints a password's hash, for a config file or definitions.")
    void hash() throws IOException {
        out().println(Passwords.ask(terminal).encoded());
    }

    private void edit(String name, BiConsumer<Roster, User> edit) throws IOException {
        server.accounts()
                .changeExisting(roster -> edit.accept(
                        roster,
                        roster.find(name)
                                .orElseThrow(() -> new IllegalArgumentException("there is no user '" + name + "'"))));
    }

    private List<String> checked(@Nullable List<String> tags) {
        refuseIf(tags != null && !User.TAGS.containsAll(tags), "the tags are " + String.join(", ", User.TAGS));
        return tags == null ? List.of() : tags;
    }
}
