package io.turnout.journal;

/** A read came to damage. {@link JournalReader#salvage} saves what is intact. */
public final class JournalDamagedException extends JournalException {
    private static final long serialVersionUID = 1;

    private final transient Damage damage;

    public JournalDamagedException(Damage damage) {
        super(damage.toString());
        this.damage = damage;
    }

    public Damage damage() {
        return damage;
    }
}
