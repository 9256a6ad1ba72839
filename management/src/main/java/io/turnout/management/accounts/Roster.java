package io.turnout.management.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.broker.PasswordHash;
import io.turnout.broker.Permissions;
import io.turnout.broker.User;
import io.turnout.engine.VirtualHost;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Users and virtual hosts. Those of the config cannot be changed, and hide stored ones of the same name. While the
 * config lists no user there is {@code guest}, until it is deleted; otherwise only the config can have one. A refused
 * change throws {@link IllegalArgumentException}.
 */
public final class Roster {
    static final String GUEST = "guest";
    private static final int MAX_NAME_BYTES = 255;

    /** Where a user comes from. */
    public enum Source {
        CONFIG,
        STORED,
        DEFAULT
    }

    final SortedMap<String, User> storedUsers = new TreeMap<>();
    final SortedMap<String, HostEntry> storedHosts = new TreeMap<>();
    boolean guestDeleted;

    @Nullable
    Map<String, PasswordHash> imported = Map.of();

    private final Map<String, User> configuredUsers;
    private final List<String> configuredHosts;
    private final @Nullable User guest;

    private Roster(Map<String, User> configuredUsers, List<String> configuredHosts, @Nullable User guest) {
        this.configuredUsers = configuredUsers;
        this.configuredHosts = configuredHosts;
        this.guest = guest;
    }

    /** Returns what a config alone gives. */
    public static Roster of(List<User> users, List<String> virtualHosts) {
        Map<String, User> byName = new HashMap<>();
        users.forEach(user -> byName.put(user.name(), user));
        return new Roster(byName, List.copyOf(virtualHosts), users.isEmpty() ? User.guest() : null);
    }

    static Roster empty() {
        return new Roster(Map.of(), List.of(), null);
    }

    /** Returns the name, if a user can have it. */
    public static String checkUserName(String name) {
        checkName("a user's name", name);
        return name;
    }

    static void checkName(String what, String name) {
        if (name.isEmpty()
                || name.getBytes(UTF_8).length > MAX_NAME_BYTES
                || name.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException(what + " must have 1 to 255 bytes, and no control character");
        }
    }

    /** Returns the users in order of name. */
    public List<User> users() {
        SortedMap<String, User> all = new TreeMap<>();
        if (guest != null && !guestDeleted) {
            all.put(GUEST, guest);
        }
        all.putAll(storedUsers);
        all.keySet().removeIf(this::isConfigured);
        all.putAll(configuredUsers);
        return List.copyOf(all.values());
    }

    public Optional<User> find(String name) {
        User fallback = name.equals(GUEST) && !guestDeleted ? guest : null;
        return Optional.ofNullable(
                isConfigured(name) ? configuredUsers.get(name) : storedUsers.getOrDefault(name, fallback));
    }

    public Source sourceOf(String userName) {
        return isConfigured(userName)
                ? Source.CONFIG
                : storedUsers.containsKey(userName) ? Source.STORED : Source.DEFAULT;
    }

    /** Adds a user, in place of any with the same name. */
    public void put(User user) {
        checkUserName(user.name());
        refuseIfConfigured(user.name());
        storedUsers.put(user.name(), user);
    }

    public void remove(String userName) {
        refuseIfConfigured(userName);
        storedUsers.remove(userName);
        guestDeleted |= userName.equals(GUEST);
    }

    /** Takes a virtual host from a user. One who had them all keeps the others that exist now. */
    public void revoke(User user, String virtualHost, Collection<String> existingHosts) {
        User left = user;
        Permissions everywhere = user.permissions().get(User.ANY_VIRTUAL_HOST);
        if (everywhere != null && !virtualHost.equals(User.ANY_VIRTUAL_HOST)) {
            for (String other : existingHosts) {
                left = left.with(other, user.permissions().getOrDefault(other, everywhere));
            }
            left = left.without(User.ANY_VIRTUAL_HOST);
        }
        put(left.without(virtualHost));
    }

    public List<String> virtualHosts() {
        return Stream.of(List.of(VirtualHost.DEFAULT), configuredHosts, storedHosts.keySet())
                .flatMap(Collection::stream)
                .distinct()
                .toList();
    }

    public Optional<HostEntry> findHost(String name) {
        return Optional.ofNullable(storedHosts.get(name));
    }

    public void putHost(HostEntry host) {
        storedHosts.put(host.name(), host);
    }

    /** Removes a virtual host, and the permissions that name it. */
    public void removeHost(String name) {
        if (name.equals(VirtualHost.DEFAULT) || configuredHosts.contains(name)) {
            throw new IllegalArgumentException("the virtual host '" + name + "' "
                    + (name.equals(VirtualHost.DEFAULT) ? "always exists" : "is set in the config file"));
        }
        storedHosts.remove(name);
        storedUsers.replaceAll((userName, user) -> user.without(name).withoutTopics(name));
    }

    public boolean isGuestDeleted() {
        return guestDeleted;
    }

    /** Returns the fingerprints of the entries that a start last imported, or null if the stored file does not say. */
    public @Nullable Map<String, PasswordHash> imported() {
        return imported;
    }

    public void setImported(Map<String, PasswordHash> fingerprints) {
        imported = Map.copyOf(fingerprints);
    }

    /** Returns a roster with this one's config, and a copy of what another has stored. */
    Roster storing(Roster other) {
        Roster copy = new Roster(configuredUsers, configuredHosts, guest);
        copy.storedUsers.putAll(other.storedUsers);
        copy.storedHosts.putAll(other.storedHosts);
        copy.guestDeleted = other.guestDeleted;
        copy.imported = other.imported;
        return copy;
    }

    /** Returns a copy to replace another roster. A file that says nothing of guest must not bring the default one back. */
    Roster inPlaceOf(Roster earlier) {
        Roster copy = storing(this);
        copy.guestDeleted |= earlier.guestDeleted;
        return copy;
    }

    /** Granting guest a permission stores it with its default password. That copy goes once the config lists users. */
    private boolean isConfigured(String userName) {
        return configuredUsers.containsKey(userName) || (userName.equals(GUEST) && !configuredUsers.isEmpty());
    }

    private void refuseIfConfigured(String userName) {
        if (isConfigured(userName)) {
            throw new IllegalArgumentException(
                    configuredUsers.containsKey(userName)
                            ? "the user '" + userName + "' is set in the config file; change it there"
                            : "the config file lists users, so guest exists only if it is listed there");
        }
    }
}
