package io.turnout.transport.common;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A file of certificates or a key, whose every fault is one line that names the file and quotes none of it. */
final class PemFile {
    private static final Pattern BLOCK =
            Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)(-----END |\\z)", Pattern.DOTALL);
    private static final Map<String, String> SIGNATURES = Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA");

    private final Path file;
    private final List<MatchResult> blocks;

    PemFile(Path file) {
        this.file = file;
        try {
            blocks = BLOCK.matcher(Files.readString(file, ISO_8859_1)).results().toList();
        } catch (NoSuchFileException e) {
            throw fault("no such file");
        } catch (AccessDeniedException e) {
            throw fault("permission denied");
        } catch (IOException e) {
            throw fault("cannot be read: " + e.getMessage());
        }
    }

    List<X509Certificate> certificates() {
        List<X509Certificate> all = new ArrayList<>();
        for (MatchResult block : labelled("CERTIFICATE")) {
            try {
                all.add((X509Certificate) CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(contentOf(block))));
            } catch (CertificateException e) {
                throw fault("certificate " + (all.size() + 1) + " is damaged");
            }
        }
        return all;
    }

    /** Returns the private key, which must be this certificate's. */
    PrivateKey keyOf(X509Certificate certificate, Path certificateFile) {
        MatchResult block = labelled("PRIVATE KEY").get(0);
        if (!block.group(1).equals("PRIVATE KEY")) {
            boolean encrypted = block.group().contains("ENCRYPTED");
            throw fault("the key is " + (encrypted ? "encrypted" : "not in PKCS #8")
                    + "; convert it with: openssl pkcs8 -topk8 -nocrypt -in " + file + " -out NEW.key");
        }
        String kind = certificate.getPublicKey().getAlgorithm();
        String algorithm = SIGNATURES.get(kind);
        if (algorithm == null) {
            throw new IllegalArgumentException(
                    certificateFile + ": the certificate's key is " + kind + ", not RSA or EC");
        }
        String mismatch = "the key does not belong to the first certificate in " + certificateFile;
        try {
            PrivateKey key = KeyFactory.getInstance(kind).generatePrivate(new PKCS8EncodedKeySpec(contentOf(block)));
            Signature signature = Signature.getInstance(algorithm);
            signature.initSign(key);
            byte[] signed = signature.sign();
            signature.initVerify(certificate.getPublicKey());
            if (!signature.verify(signed)) {
                throw fault(mismatch);
            }
            return key;
        } catch (GeneralSecurityException e) {
            throw fault(mismatch + ", or is damaged");
        }
    }

    private List<MatchResult> labelled(String label) {
        List<MatchResult> found =
                blocks.stream().filter(block -> block.group(1).endsWith(label)).toList();
        if (found.isEmpty()) {
            throw fault("there is no line -----BEGIN " + label + "-----; the file must be PEM, in ASCII or UTF-8");
        }
        return found;
    }

    private byte[] contentOf(MatchResult block) {
        if (block.group(3).isEmpty()) {
            throw fault("the file is cut short: there is no line -----END " + block.group(1) + "-----");
        }
        try {
            return Base64.getMimeDecoder().decode(block.group(2));
        } catch (IllegalArgumentException e) {
            throw fault("the text after -----BEGIN " + block.group(1) + "----- is damaged");
        }
    }

    private IllegalArgumentException fault(String problem) {
        return new IllegalArgumentException(file + ": " + problem);
    }
}
