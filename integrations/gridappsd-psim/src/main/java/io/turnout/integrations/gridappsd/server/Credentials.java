package io.turnout.integrations.gridappsd.server;

/** A user's name and password. */
record Credentials(String user, String password) {
    @Override
    public String toString() {
        return "the credentials of " + user;
    }
}
