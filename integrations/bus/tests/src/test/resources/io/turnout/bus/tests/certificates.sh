#!/bin/bash
# Makes an authority, and certificates for a broker and for agents, where VOLTTRON keeps them under $1.
set -euo pipefail
mkdir -p "$1"/certificates/{certs,private}
cd "$1/certificates"
new=(openssl req -x509 -newkey rsa:2048 -nodes -days 2)
"${new[@]}" -subj /CN=authority -keyout private/authority.pem -out certs/site-trusted-cas.crt
for name in broker site.router site.alice site.bob site.stranger; do
    "${new[@]}" -subj "/CN=$name" -keyout "private/$name.pem" -out "certs/$name.crt" \
        -CA certs/site-trusted-cas.crt -CAkey private/authority.pem \
        -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1
done
