package io.turnout.engine;

/** A key that remembers its matches, from {@link Publisher#resolve}. Pass it wherever a key goes, from any thread. */
public interface Key extends CharSequence {}
