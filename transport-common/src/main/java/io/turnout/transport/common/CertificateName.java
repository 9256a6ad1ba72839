package io.turnout.transport.common;

import java.util.List;
import java.util.Map;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;
import javax.security.auth.x500.X500Principal;
import org.jspecify.annotations.Nullable;

/** The part of a client certificate's subject that is the name of its user. */
public enum CertificateName {
    /** Such as {@code ann}. A subject with none, or several, names no user. */
    COMMON_NAME,

    /** The whole subject as RFC 4514 and RabbitMQ write it, such as {@code CN=ann,O=Example}. */
    DISTINGUISHED_NAME;

    /** The attributes that RabbitMQ writes by name, and Java would write as numbers. */
    private static final Map<String, String> KEYWORDS = Map.of(
            "1.2.840.113549.1.9.1", "EMAILADDRESS",
            "2.5.4.4", "SN",
            "2.5.4.5", "SERIALNUMBER",
            "2.5.4.12", "TITLE",
            "2.5.4.42", "GIVENNAME",
            "2.5.4.43", "INITIALS",
            "2.5.4.44", "GENERATIONQUALIFIER",
            "2.5.4.46", "DNQUALIFIER",
            "2.5.4.65", "PSEUDONYM");

    @Nullable
    String in(X500Principal subject) {
        String whole = subject.getName(X500Principal.RFC2253, KEYWORDS);
        return this == DISTINGUISHED_NAME ? whole : commonNameIn(whole);
    }

    @SuppressWarnings("BanJNDI") // only parses a name, and looks nothing up
    private static @Nullable String commonNameIn(String subject) {
        try {
            List<Rdn> names = new LdapName(subject)
                    .getRdns().stream()
                            .filter(part -> part.getType().equals("CN"))
                            .toList();
            return names.size() == 1 && names.get(0).getValue() instanceof String name ? name : null;
        } catch (InvalidNameException e) {
            return null;
        }
    }
}
